import type { Entry } from "./entry.ts";
import { Relation } from "./relation.ts";

/* The rows that the append statement takes. `key` names the run that a row belongs to. */

const CHANGING_COLUMNS = {
  key: "text",
  workspaceId: "text",
  runId: "text",
  expectedSeq: "int",
  seq: "int",
  updatedAt: "float8",
  head: "json",
  status: "text",
  finished: "bool",
  needsAnswer: "bool",
  needsResolution: "bool",
  workerIds: "text",
  wakeAt: "float8",
  offerAt: "float8",
  sweepAt: "float8",
} as const;

/** A row for each run, with what an append changes. */
export const RUN_CHANGES = new Relation<Pick<Entry["run"], keyof typeof CHANGING_COLUMNS>>(
  "input",
  CHANGING_COLUMNS,
);

/** Takes the place of RUN_CHANGES when one of the runs is new. */
export const WHOLE_RUNS = new Relation<Omit<Entry["run"], "workers">>("input", {
  ...CHANGING_COLUMNS,
  createdAt: "float8",
  rootRunId: "text",
  agentId: "text",
  agentVersion: "text",
  userId: "text",
  conversationId: "text",
});

export const EVENTS = new Relation<Entry["events"][number]>("event", {
  key: "text",
  seq: "int",
  version: "int",
  at: "float8",
  type: "text",
  id: "text",
  causedBy: "text",
  data: "json",
});

export const ARTIFACTS = new Relation<Entry["artifacts"][number]>("artifact", {
  key: "text",
  workspaceId: "text",
  sha256: "bytea",
  mediaType: "text",
  name: "text",
  bytes: "int",
  deflated: "bool",
  content: "bytea",
  object: "text",
});

export const NOTICES = new Relation<Entry["notices"][number]>("notice", {
  key: "text",
  workspaceId: "text",
  runId: "text",
  seq: "int",
  id: "text",
  event: "text",
  createdAt: "float8",
});
