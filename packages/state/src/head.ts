import { brief } from "#base";
import { type AgentRef, type Labels, type Outcome, type RunStatus, type Sleep, textOf } from "#contracts";
import { FOLDER_HOME, sharedMailbox } from "./homes.ts";
import { permitsOf } from "./permits.ts";
import type { RunState } from "./run.ts";
import { rootRunIdOf } from "./tasks.ts";
import { timersOf, workersOf } from "./timers.ts";
import { sleepOf, statusOf } from "./view.ts";
import { awaitsApproval, dueWork } from "./work.ts";
import { writesOf } from "./writes.ts";

/** What queries across runs need to know of one. It is derived from the state, and stored with each append. */
export type Head = {
  agent: AgentRef;
  userId: string;
  conversationId?: string;
  shared?: true;
  labels?: Labels;
  rootRunId: string;
  parentRunId?: string;
  /** The start of the request, on one line and without control characters. */
  title: string;
  status: RunStatus;
  outcome?: Outcome;
  /** Work is due, so a message must be on its way. */
  busy: boolean;
  /** How many items of that work each mailbox has. Waiting for a lock is left out, since no worker can do it. */
  ready?: Record<string, number>;
  /** The run's earliest timer, in epoch milliseconds. */
  wakeAt?: number;
  /** Present while it only waits for a time or a signal. */
  sleep?: Sleep;
  /** Its places in models' queues, by permit. */
  permits?: Record<string, "queued" | "held">;
  /** The processes that hold its attempts. */
  workers: string[];
  /** The volume that has its files. */
  volume?: string;
  /** How many approvals and questions wait for a person. */
  asks: number;
  /** Tools with an unknown effect that nobody has resolved. */
  unknownTools: string[];
  /** For a turn that has ended: the tools with which it or its children wrote, or may have. */
  wrote?: string[];
  /** The ids of the inputs that steered it. */
  took?: string[];
};

export function headOf(run: RunState): Head {
  const { agent, userId, conversationId, labels, parent, request } = run.input;
  const timers = timersOf(run);
  const ready: Record<string, number> = {};
  for (const { kind, mailbox } of dueWork(run))
    if (kind !== "lock") ready[sharedMailbox(mailbox)] = (ready[sharedMailbox(mailbox)] ?? 0) + 1;
  return {
    agent,
    userId,
    conversationId,
    labels,
    shared: run.input.shared,
    rootRunId: rootRunIdOf(run),
    parentRunId: parent?.runId,
    title: brief(textOf(request), 120).replace(/[\p{Cc}\p{Cs}]/gu, "\ufffd"),
    status: statusOf(run),
    outcome: run.result?.outcome,
    busy: dueWork(run).length > 0,
    ready,
    wakeAt: timers.length > 0 ? Math.ceil(Math.min(...timers.map((timer) => timer.at))) : undefined,
    sleep: sleepOf(run),
    permits: permitsOf(run),
    workers: workersOf(run),
    volume: run.homes?.[FOLDER_HOME],
    asks: run.calls.filter((call) => awaitsApproval(call) || call.question !== undefined).length,
    unknownTools: [...new Set(run.unknown.map((effect) => effect.tool))],
    wrote: run.result && conversationId !== undefined ? writesOf(run) : undefined,
    took: run.took?.map(({ runId }) => runId),
  };
}
