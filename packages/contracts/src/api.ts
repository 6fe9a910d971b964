import { z } from "zod";
import { AgentDefinition, Pins } from "./agent.ts";
import { Labels } from "./application.ts";
import type { Envelope, EventData, ModelDelta, RunEvent } from "./events/index.ts";
import { Message } from "./input.ts";
import { AgentRef, Id, Label, Version } from "./names.ts";
import { limit, next } from "./pages.ts";
import { momentMs } from "./period.ts";
import { Approval, Outcome, RunResult, RunStatus, RunView } from "./result.ts";
import { Sleep } from "./waits.ts";

/* The queries and bodies of the gateway's routes. */

/** Names the workspace in which the operator's key acts. */
export const WORKSPACE_HEADER = "surety-workspace";
export const MAX_WAIT_SECONDS = 240;
export const MAX_TOKEN_SECONDS = 24 * 3600;

/** RFC 9457. `code` is the one to branch on, and `detail` the one to show. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  field: z
    .string()
    .optional()
    .describe("The field that is well formed, and that the config or agent refuses."),
});
export type Problem = z.infer<typeof Problem>;

const Note = z.string().max(10_000).optional();

export const Submitted = z.strictObject({ runId: z.string() });
export type Submitted = z.infer<typeof Submitted>;

export const Preflight = z.strictObject({
  agent: AgentRef,
  tools: z
    .array(z.string())
    .describe("Those of the agent, of the agents that it may delegate to, and of their checks."),
  writes: z
    .array(z.string())
    .describe("Those among them that may change something outside the run's folder."),
});
export type Preflight = z.infer<typeof Preflight>;

const Moment = z
  .string()
  .refine(
    (text) => !Number.isNaN(momentMs(text)),
    "give a date such as 2030-01-31, ISO 8601 with an offset, or epoch milliseconds",
  );

export const RunsQuery = z.strictObject({
  q: z
    .string()
    .max(200)
    .optional()
    .describe("Words that each start a word of the request, an id or a label."),
  outcome: Outcome.optional(),
  label: Labels.optional(),
  from: Moment.optional().describe("Runs accepted at this time or later. A date is a day in UTC."),
  to: Moment.optional().describe("Runs accepted before this time, or by the end of this date."),
  status: RunStatus.optional(),
  agentId: Id.optional(),
  userId: Label.optional(),
  conversationId: Label.optional(),
  rootRunId: Id.optional(),
  needs: z.enum(["answer", "resolution"]).optional(),
  sleeping: z.stringbool().optional().describe("Whether the run only waits for a time or a signal."),
  oldestFirst: z.stringbool().optional(),
  evals: z
    .stringbool()
    .optional()
    .describe("With evals' runs, which are else left out unless `rootRunId` or a label asks."),
  after: Id.optional(),
  limit,
});
export type RunsQuery = z.infer<typeof RunsQuery> & { [label: `label.${string}`]: string | undefined };

export const RunSummary = z.object({
  runId: z.string(),
  status: RunStatus,
  outcome: Outcome.optional(),
  agent: AgentRef,
  title: z.string(),
  userId: z.string(),
  conversationId: z.string().optional(),
  labels: Labels.optional(),
  rootRunId: z.string(),
  parentRunId: z.string().optional(),
  asks: z.int().describe("How many approvals and questions wait for a person."),
  unknownTools: z.array(z.string()).describe("Tools with an unknown effect that nobody has resolved."),
  sleep: Sleep.optional().describe("Present while the run only waits for a time or a signal."),
  setAside: z.string().optional().describe("The error for which the run was set aside."),
  seq: z.int(),
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const RunPage = z.strictObject({ runs: z.array(RunSummary), next });
export type RunPage = z.infer<typeof RunPage>;

export const WaitQuery = z.strictObject({
  wait: z.coerce
    .number()
    .min(0)
    .optional()
    .describe(`Seconds to wait for the end, at most ${MAX_WAIT_SECONDS}.`),
});

export const EventsQuery = z.strictObject({
  after: z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .optional(),
  limit,
});
export type EventPage<Event = RunEvent> = { events: Event[]; next?: number };

/** Comes between the events of a stream. It has no `seq`, and may be lost. */
export type DeltaMessage = { type: "model.delta"; data: ModelDelta };

export const CancelRequest = z.strictObject({ reason: Note });
export type CancelRequest = z.infer<typeof CancelRequest>;

export const MessageRequest = z.strictObject({
  message: Message,
  callId: Label.optional().describe("The question to answer. The oldest open one, if absent."),
  messageId: Label.optional().describe("With it, sending the message again changes nothing."),
});
export type MessageRequest = z.infer<typeof MessageRequest>;

export const Resolution = z.strictObject({ outcome: z.enum(["done", "not_done"]), note: Note });
export type Resolution = z.infer<typeof Resolution>;

export const ApprovalsQuery = z.strictObject({ runId: Id.optional(), after: Id.optional() });

export const ApprovalPage = z.strictObject({ approvals: z.array(Approval), next });
export type ApprovalPage = z.infer<typeof ApprovalPage>;

export const ApprovalDecision = z.strictObject({
  decision: z.enum(["approve", "deny"]),
  reason: Note,
  decidedBy: Label.optional().describe("The person who decided. It is recorded beside the key's user."),
});
export type ApprovalDecision = z.infer<typeof ApprovalDecision>;

export const UploadQuery = z.strictObject({ name: Label.optional() });

export const MemoriesQuery = z.strictObject({ userId: Label.optional(), after: Label.optional(), limit });
export type MemoriesQuery = z.infer<typeof MemoriesQuery>;

export const MemoryView = z.object({
  id: z.string(),
  userId: z.string(),
  text: z.string(),
  runId: z.string(),
  callId: z.string(),
  at: z.number(),
});
export type MemoryView = z.infer<typeof MemoryView>;

export const MemoryPage = z.strictObject({ memories: z.array(MemoryView), next });
export type MemoryPage = z.infer<typeof MemoryPage>;

export const TokenRequest = z.strictObject({
  expiresInSeconds: z.int().min(1).max(MAX_TOKEN_SECONDS).optional(),
});
export type TokenRequest = z.infer<typeof TokenRequest>;

export const BrowserToken = z.strictObject({ token: z.string(), runId: z.string(), expiresAt: z.number() });
export type BrowserToken = z.infer<typeof BrowserToken>;

/** What a browser token sees of a result: nothing of tools, checks or costs. */
export const UserResult = RunResult.pick({
  outcome: true,
  assurance: true,
  stopReason: true,
  finalOutput: true,
  output: true,
  deliverables: true,
});
export type UserResult = z.infer<typeof UserResult>;

export const UserView = RunView.pick({ runId: true, status: true, agent: true, waiting: true }).extend({
  result: UserResult.optional(),
});
export type UserView = z.infer<typeof UserView>;

export type UserEvent = Envelope &
  (
    | { type: "input.requested"; data: EventData<"input.requested"> }
    | { type: "run.finished"; data: { result: UserResult } }
  );

export const KeyScope = z.enum(["submit", "read", "approve", "admin"]);

const ofWorkspace = Id.optional().describe("The key's own, if absent. Only the operator may name another.");

export const KeysQuery = z.strictObject({ workspaceId: ofWorkspace });

export const KeyRequest = z.strictObject({
  name: Label,
  scopes: z.array(KeyScope).min(1).max(KeyScope.options.length),
  userId: Label.optional().describe("The user of runs that name none. The key's name, if absent."),
  workspaceId: ofWorkspace,
});
export type KeyRequest = z.infer<typeof KeyRequest>;

export const Caller = z.object({ workspaceId: z.string(), userId: z.string(), scopes: z.array(KeyScope) });

export const Whoami = Caller.extend({ operator: z.boolean() });
export type Whoami = z.infer<typeof Whoami>;

export const KeyView = Caller.extend({ id: z.string(), name: z.string(), createdAt: z.number() });
export type KeyView = z.infer<typeof KeyView>;

export const KeyList = z.strictObject({ keys: z.array(KeyView) });

export const NewKey = KeyView.extend({
  key: z.string().describe("Shown this once. Only its hash is stored."),
});
export type NewKey = z.infer<typeof NewKey>;

export const Erased = z.object({ runs: z.int(), memories: z.int(), schedules: z.int() });
export type Erased = z.infer<typeof Erased>;

export const WorkspaceRequest = z.strictObject({ id: Id });

export const WorkspaceView = z.strictObject({ id: z.string(), createdAt: z.number() });
export type WorkspaceView = z.infer<typeof WorkspaceView>;

export const WorkspaceList = z.strictObject({ workspaces: z.array(WorkspaceView) });

export const AgentsQuery = z.strictObject({ agentId: Id.optional() });

export const PublishRequest = z.strictObject({
  agents: z.array(AgentDefinition).min(1).max(100),
  activate: z.boolean().optional().describe("Without it, only an agent with no active version gets one."),
});

export const PublicationView = AgentRef.extend({
  status: z.enum(["published", "unchanged"]),
  active: z.boolean(),
});
export type PublicationView = z.infer<typeof PublicationView>;

export const PublicationList = z.strictObject({ agents: z.array(PublicationView) });

export const VersionRequest = z.strictObject({ version: Version });

export const AgentView = AgentRef.extend({
  active: z.boolean(),
  retired: z.boolean(),
  definition: AgentDefinition,
  pins: Pins,
});
export type AgentView = z.infer<typeof AgentView>;

export const AgentList = z.strictObject({ agents: z.array(AgentView) });

export const ActiveAgents = z.strictObject({
  agents: z.array(AgentRef.extend({ description: z.string().optional() })),
});
export type ActiveAgents = z.infer<typeof ActiveAgents>;

export const AgentChangeView = AgentRef.extend({
  action: z.enum(["published", "activated", "retired"]),
  by: z.string(),
  at: z.number(),
});
export type AgentChangeView = z.infer<typeof AgentChangeView>;

export const AgentChangeList = z.strictObject({ changes: z.array(AgentChangeView) });

/** What `surety.v1.rejected.<workspaceId>` carries. */
export const Rejection = z.strictObject({
  workspaceId: z.string(),
  runId: z.string().optional().describe("Absent when the input gave none that could be read."),
  of: z
    .literal("signal")
    .optional()
    .describe("Present when it is a signal that is refused, and not the run."),
  code: z.string(),
  detail: z.string(),
  original: z.string().describe("The message as text."),
  truncated: z.boolean().optional().describe("`original` is only the start of the message."),
});
export type Rejection = z.infer<typeof Rejection>;
