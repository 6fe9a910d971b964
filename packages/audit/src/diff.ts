import type { AgentRef, PromptMessage, RunEvent, RunResult, UsageSummary } from "#contracts";
import { fold, rebuildPrompt } from "#state";
import { asText, type ReadArtifact } from "./request.ts";
import { type Step, stepsOf } from "./steps.ts";

export type Replayable = { history: readonly RunEvent[]; read: ReadArtifact };

type Pair<Value> = [Value, Value];

/** A side is null where its task has no more steps. `text` is the stretch around the first difference. */
export type Parting = { taskId: string; sides: Pair<{ seq: number; what: string; text: string } | null> };

export type RunSummary = Pick<Partial<RunResult>, "outcome" | "stopReason"> & {
  runId: string;
  agent: AgentRef;
  usage: UsageSummary;
  clauses: Record<string, string>;
};

export type Difference = {
  runs: Pair<RunSummary>;
  /** The first step that differs. Absent when the runs are the same. */
  first?: Parting;
  /** Where that is a request: the first difference in what the runs did. */
  inDeeds?: Parting;
};

const CONTEXT_CHARS = 40;
const SHOWN_CHARS = 300;

export async function diffRuns(a: Replayable, b: Replayable): Promise<Difference> {
  const runs: Pair<Replayable> = [a, b];
  const steps = both(runs, ({ history }) => stepsOf(history));
  const first = firstDifference(steps, () => true);
  const isRequest = first?.steps.some((step) => step?.kind === "request");
  const inDeeds = isRequest ? firstDifference(steps, ({ kind }) => kind !== "request") : undefined;
  return {
    runs: both(runs, summaryOf),
    first: first && (await describe(runs, first)),
    inDeeds: inDeeds && (await describe(runs, inDeeds)),
  };
}

function both<From, To>([a, b]: Pair<From>, change: (side: From, index: 0 | 1) => To): Pair<To> {
  return [change(a, 0), change(b, 1)];
}

function summaryOf({ history }: Replayable): RunSummary {
  const { runId, input, usage, result } = fold(history);
  const clauses = (result?.validation ?? []).map(({ clauseId, status, method }) => [
    clauseId,
    method === "recorded" ? `${status} (recorded)` : status,
  ]);
  const { outcome, stopReason } = result ?? {};
  return { runId, agent: input.agent, outcome, stopReason, usage, clauses: Object.fromEntries(clauses) };
}

type Found = { taskId: string; steps: Pair<Step | undefined> };

function firstDifference(
  tasks: Pair<Map<string, Step[]>>,
  counts: (step: Step) => boolean,
): Found | undefined {
  const found = [...new Set(tasks.flatMap((side) => [...side.keys()]))].flatMap((taskId): Found[] => {
    const [a, b] = both(tasks, (side) => (side.get(taskId) ?? []).filter(counts));
    const index = mismatch(a, b, (one, other) => one.kind === other.kind && one.text === other.text);
    return index === undefined ? [] : [{ taskId, steps: [a[index], b[index]] }];
  });
  const seqOf = ({ steps: [a, b] }: Found) => (a ?? b)?.event.seq ?? 0;
  return found.sort((one, other) => seqOf(one) - seqOf(other))[0];
}

function mismatch<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>, same: (one: Item, other: Item) => boolean) {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const [one, other] = [a[index], b[index]];
    if (one === undefined || other === undefined || !same(one, other)) return index;
  }
  return undefined;
}

type Part = { what: string; text: string };

async function describe(runs: Pair<Replayable>, { taskId, steps }: Found): Promise<Parting> {
  const areRequests = steps.every((step) => step?.kind === "request");
  const [a, b] = await Promise.all(both(steps, (step, side) => partsOf(runs[side], step, areRequests)));
  const index = mismatch(a, b, (one, other) => one.text === other.text) ?? 0;
  const parts = both([a, b], (side) => side[index] ?? { what: "request", text: "(nothing more)" });
  const from = Math.max(0, (mismatch(parts[0].text, parts[1].text, Object.is) ?? 0) - CONTEXT_CHARS);
  const sides = both(steps, (step, side) => {
    const { what, text } = parts[side];
    const cut = `${from > 0 ? "…" : ""}${text.slice(from, from + SHOWN_CHARS)}${text.length > from + SHOWN_CHARS ? "…" : ""}`;
    return step ? { seq: step.event.seq, what, text: cut } : null;
  });
  return { taskId, sides };
}

/** A request is taken apart, so that the difference has a name. */
async function partsOf(
  { history, read }: Replayable,
  step: Step | undefined,
  areRequests: boolean,
): Promise<Part[]> {
  if (!step) return [];
  const { event, kind, text } = step;
  if (event.type !== "model.requested") return [{ what: kind, text }];
  const name = `request ${event.data.request}`;
  if (!areRequests) return [{ what: name, text: `to ${event.data.model}` }];
  const { encoding, prompt } = await rebuildPrompt(event, history, asText(read));
  const parts = [
    ["model settings", JSON.stringify(encoding)],
    ["system text", prompt.system],
    ["tools", JSON.stringify(prompt.tools)],
    ["output schema", JSON.stringify(prompt.output)],
    ...prompt.messages.map((message, index) => [`message ${index + 1} (${message.role})`, textIn(message)]),
  ];
  return parts.map(([what, text = ""]) => ({ what: `${name}, ${what}`, text }));
}

function textIn(message: PromptMessage): string {
  if (message.role !== "user") return message.text;
  return message.parts.map((part) => (part.type === "text" ? part.text : part.base64)).join("\n");
}
