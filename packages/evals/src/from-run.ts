import { canonicalJson, isRecord, SuretyError } from "#base";
import type { Client } from "#client";
import {
  type ArgumentPatterns,
  type Clause,
  type MessageBlock,
  RUNTIME_TOOLS,
  type RunEvent,
  SLEEP,
  type Stub,
  type Stubs,
  textOf,
  WAIT_FOR_SIGNAL,
} from "#contracts";
import { treeOf } from "#diagnosis";
import { eventsOf, fold, isOwnWork, type RunState } from "#state";
import { type EvalTask, MAX_EARLIER_TURNS } from "./tasks.ts";

export type Expectations = {
  id?: string;
  /** Tools whose calls a person must have approved. */
  mustAsk?: string[];
  mustNotCall?: string[];
  /** Keeps the run's context, which may hold personal data. */
  context?: boolean;
};

type Recorded = { tool: string; arguments: unknown; stub: Stub; isWrite: boolean; approved: boolean };

const NOT_STUBBED: string[] = [...Object.values(RUNTIME_TOOLS), SLEEP.name, WAIT_FOR_SIGNAL.name];

/** A task that puts the run's request again, and answers its calls as they were answered. Results hold no secret. */
export async function taskFromRun(
  client: Client,
  runId: string,
  expected: Expectations = {},
): Promise<EvalTask> {
  const tree = await treeOf(client, runId);
  const run = fold(tree[0] ?? []);
  const { request, attachments, userId, agent, context, locale, source, workflow, parent } = run.input;
  if (parent)
    throw new SuretyError(
      "invalid_input",
      `Run ${runId} is a child. Make the task from run ${parent.rootRunId}.`,
    );
  const earlier = await earlierTurns(client, run);
  const histories = [...earlier.flat(), ...tree];
  const decisions = histories.flatMap((history) =>
    eventsOf(history, "approval.decided").map(({ data }) => data.decision),
  );
  const acceptance = [...callersClauses(run), ...callsClauses(tree.flatMap(callsIn), expected)];
  const isDenied = decisions.includes("deny") && !decisions.includes("approve") && !expected.mustAsk?.[0];
  const task: EvalTask = {
    id: expected.id ?? runId,
    agentId: agent.id,
    userId,
    context: expected.context ? context : undefined,
    locale,
    source: source && { ...source, ref: run.survey?.baseCommit ?? source.ref },
    history: earlier[0] && earlier.map(([history = []]) => messageOf(fold(history).input.request)),
    request: messageOf(request),
    attachments: attachments?.[0] && attachments,
    plan: workflow && { tasks: workflow },
    approvals: isDenied ? "deny" : "approve",
    // A repair would tell the agent what is expected of it.
    budget: acceptance.every(({ check }) => check.kind === "calls") ? { maxRepairs: 0 } : undefined,
    stubs: stubsOf(histories.flatMap(callsIn), expected),
    contract: { acceptance: acceptance[0] ? acceptance : [ANSWERS] },
  };
  return JSON.parse(JSON.stringify(task));
}

const ANSWERS: Clause = {
  id: "answer",
  check: { kind: "judge", statement: "The answer does what was asked.", seesAnswer: true },
};

const messageOf = (blocks: MessageBlock[]) =>
  blocks.every(({ type }) => type === "text") ? textOf(blocks) : blocks;

/** Oldest first, each with its children. */
async function earlierTurns(client: Client, { runId, input }: RunState): Promise<RunEvent[][][]> {
  const { conversationId, userId, shared } = input;
  if (!conversationId) return [];
  const { runs } = await client.list({
    conversationId,
    userId: shared ? undefined : userId,
    after: runId,
    evals: true,
    limit: 1000,
  });
  const turns = runs.filter(({ parentRunId }) => !parentRunId).slice(0, MAX_EARLIER_TURNS);
  return Promise.all(turns.reverse().map((turn) => treeOf(client, turn.runId)));
}

/** The calls that a tool outside the run's folder answered, or that a person kept from it. */
function callsIn(history: RunEvent[]): Recorded[] {
  const byCall = <Event extends { data: { callId: string } }>(events: Event[]) =>
    new Map(events.map(({ data }) => [data.callId, data as Event["data"]]));
  const started = byCall(eventsOf(history, "tool.started"));
  const finished = byCall(eventsOf(history, "tool.finished"));
  const decided = byCall(eventsOf(history, "approval.decided"));
  const calls = eventsOf(history, "tool.requested").map(({ data }) => data);
  const confined = new Set(calls.flatMap(({ callId, tool }) => (started.get(callId)?.confined ? tool : [])));
  return calls.flatMap((call) => {
    const [start, result] = [started.get(call.callId), finished.get(call.callId)];
    if (
      !isOwnWork(call) ||
      call.tool.startsWith("@") ||
      NOT_STUBBED.includes(call.tool) ||
      confined.has(call.tool)
    )
      return [];
    const decision = decided.get(call.callId)?.decision;
    if (!result || !(start || decision || result.stubbed || result.recorded)) return [];
    const stub = { result: result.observation, error: result.status !== "ok" || undefined };
    const isWrite = (start?.effect ?? result.recorded?.effect) !== "read";
    return {
      tool: call.tool,
      arguments: start?.arguments ?? call.arguments,
      stub,
      isWrite,
      approved: decision === "approve",
    };
  });
}

/** A tool's last stub takes any arguments, so that an agent which now calls it otherwise goes on. */
function stubsOf(calls: Recorded[], { mustAsk = [], mustNotCall = [] }: Expectations): Stubs {
  const stubs = new Map<string, Stub | Stub[]>(
    [...mustAsk, ...mustNotCall].map((tool) => [tool, { result: "Done." }]),
  );
  // A clause counts only the calls that succeed, so a stub that fails would hide what it looks for.
  const answers = answersAmong(calls.filter(({ tool, stub }) => !(stub.error && stubs.has(tool))));
  for (const tool of new Set(answers.map((call) => call.tool))) {
    const distinct = answers.filter((call) => call.tool === tool);
    const list = distinct.map((call, index) => ({
      arguments: index < distinct.length - 1 ? patternsOf(call) : undefined,
      ...call.stub,
    }));
    stubs.set(tool, list[0] && !list[1] ? list[0] : list);
  }
  return Object.fromEntries(stubs);
}

/** Of calls that are alike the last, as of a retry, but none that saw the effect of a write since the first. */
function answersAmong(calls: Recorded[]): Recorded[] {
  const answers = new Map<string, { call: Recorded; writes: number }>();
  let writes = 0;
  for (const call of calls) {
    const key = likenessOf(call);
    const known = answers.get(key);
    if (!known || known.writes === writes || (known.call.isWrite && known.call.stub.error))
      answers.set(key, { call, writes });
    if (call.isWrite && !call.stub.error) writes++;
  }
  return [...answers.values()].map(({ call }) => call);
}

/** The same for calls that no pattern tells apart. */
const likenessOf = (call: Recorded) => canonicalJson([call.tool, patternsOf(call)]);

function patternsOf({ arguments: args }: Recorded): ArgumentPatterns {
  const plain = (value: unknown, path: string): [string, string | number | boolean][] => {
    if (isRecord(value))
      return Object.entries(value)
        .filter(([name]) => !name.includes(".")) // No pattern can name it.
        .flatMap(([name, inner]) => plain(inner, path ? `${path}.${name}` : name));
    return typeof value === "string" || typeof value === "number" || typeof value === "boolean"
      ? [[path, value]]
      : [];
  };
  return Object.fromEntries(plain(args, ""));
}

function callersClauses({ contract }: RunState): Clause[] {
  return contract.clauses.flatMap(({ id, source, description, check, failsFirst }) =>
    source === "caller" ? { id: id.replace(/[^\w-]/g, "-"), description, check, failsFirst } : [],
  );
}

/** What the run wrote, as clauses to edit, but where the caller has said what should have happened. */
function callsClauses(calls: Recorded[], { mustAsk = [], mustNotCall = [] }: Expectations): Clause[] {
  const writes = calls.filter(
    ({ tool, isWrite, stub }) => isWrite && !stub.error && ![...mustAsk, ...mustNotCall].includes(tool),
  );
  const alike = new Map<string, Recorded[]>();
  for (const call of writes) {
    const key = likenessOf(call);
    alike.set(key, [...(alike.get(key) ?? []), call]);
  }
  const checks = [
    ...mustAsk.flatMap((tool) => [
      { tool, approved: true },
      { tool, approved: false, count: 0 },
    ]),
    ...mustNotCall.map((tool) => ({ tool, count: 0 })),
    ...[...alike.values()].flatMap(([call, ...more]) =>
      call
        ? {
            tool: call.tool,
            arguments: patternsOf(call),
            count: more.length + 1,
            approved: call.approved || undefined,
          }
        : [],
    ),
  ];
  return checks.map((check, index) => ({ id: `calls-${index + 1}`, check: { kind: "calls", ...check } }));
}
