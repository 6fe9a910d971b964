import { SuretyError } from "#base";
import type { Client } from "#client";
import { type AgentRef, type Approval, CONFIRM, type RunInput, type RunResult } from "#contracts";
import type { EvalTask } from "./tasks.ts";

export type Turn = { runId: string; agent: AgentRef; result: RunResult; neededPerson: boolean };

export type Limits = { timeoutMs?: number; signal: AbortSignal };
type Options = Pick<EvalTask, "approvals"> & Limits;

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const POLL_SECONDS = 0.25;

/** Takes one run to its end. Where it waits for more than the task's `approvals` can give, it is cancelled. */
export async function runTurn(client: Client, input: RunInput, options: Options): Promise<Turn> {
  const { approvals, timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
  signal.throwIfAborted();
  const submit = (given: RunInput) =>
    client.submit({ ...given, notify: false, deadline: Date.now() + timeoutMs });
  // A database whose upgrade is unfinished takes no labels, and the tasks of its release must still run.
  const { runId } = await submit(input).catch((error: unknown) => {
    if (!(error instanceof SuretyError && error.code === "upgrade_unfinished")) throw error;
    return submit({ ...input, labels: undefined });
  });
  let neededPerson = false;
  for (;;) {
    const { agent, result } = await client.get(runId, { waitSeconds: POLL_SECONDS });
    if (result) return { runId, agent, result, neededPerson };
    if (input.stubs && !signal.aborted) await endSleeps(client, runId);
    if (signal.aborted) await client.cancel(runId, { reason: "The eval was stopped." });
    else if ((neededPerson ||= await needsPerson(client, runId, approvals)))
      await client.cancel(runId, { reason: "It waited for a person, and an eval has none." });
  }
}

async function endSleeps(client: Client, rootRunId: string): Promise<void> {
  const { runs } = await client.list({ rootRunId, sleeping: true });
  for (const runId of new Set([rootRunId, ...runs.map((run) => run.runId)])) {
    const { waiting = [] } = await client.get(runId);
    if (waiting.some((wait) => wait.for === "sleep")) await client.wake(runId).catch(unlessClosed);
  }
}

async function needsPerson(client: Client, runId: string, decision: Options["approvals"]): Promise<boolean> {
  const { runs } = await client.list({ rootRunId: runId, needs: "answer" });
  if (!decision) return runs.length > 0;
  for (const run of runs) {
    const { waiting = [] } = await client.get(run.runId);
    if (waiting.some((wait) => wait.for === "input")) return true;
  }
  for (const approval of runs.length > 0 ? await client.approvals(runId) : []) {
    if (await isHumanCheck(client, approval)) return true;
    await client.decide(approval.id, { decision }).catch(unlessClosed);
  }
  return false;
}

/** A blanket approval would count as a person's verdict on work that nobody has seen. */
async function isHumanCheck(client: Client, { runId, callId, tool }: Approval): Promise<boolean> {
  if (tool !== CONFIRM) return false;
  const events = await client.events(runId);
  return events.some(
    ({ type, data }) => type === "tool.requested" && data.callId === callId && data.clauseId,
  );
}

/** The deadline, or the approval's own timeout, may come first. */
function unlessClosed(error: unknown): void {
  if (!(error instanceof SuretyError && error.code === "not_open")) throw error;
}
