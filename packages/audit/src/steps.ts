import { canonicalJson } from "#base";
import { type EventData, ROOT_TASK, type RunEvent, textOf } from "#contracts";

/** Something that a task did or learned, without the ids and times that differ between any two runs. */
export type Step = {
  kind: "input" | "request" | "reply" | "call" | "result" | "verdict" | "end";
  event: RunEvent;
  /** Two steps are the same when their texts are. A request's leaves out its history, which the steps before it are. */
  text: string;
};

/** Each task's steps. Tasks run side by side, so only the order within one means anything. */
export function stepsOf(history: readonly RunEvent[]): Map<string, Step[]> {
  const tasks = new Map<string, Step[][]>();
  /** A result stands beside its call, whichever of several parallel calls ends first. */
  const calls = new Map<string, Step[]>();
  const add = (taskId: string, step: Step) => {
    const groups = tasks.get(taskId) ?? [];
    tasks.set(taskId, groups);
    groups.push([step]);
    return groups.at(-1) ?? [];
  };
  const answered = new Set(
    history.flatMap(({ type, data }) => (type === "model.responded" ? data.request : [])),
  );

  /** A check outside a round belongs to a baseline, which a live fork takes anew. */
  const inRound = new Set<string>();
  const isShown = ({ origin, taskId }: EventData<"tool.requested">) =>
    origin === "check" ? inRound.has(taskId) : origin !== "runtime";

  for (const event of history) {
    const { type, data } = event;
    const step = (kind: Step["kind"], text: string): Step => ({ kind, event, text });
    if (type === "validation.started") inRound.add(data.taskId);
    if (type === "validation.passed" || type === "validation.failed") inRound.delete(data.taskId);

    if (type === "run.accepted") add(ROOT_TASK, step("input", textOf(data.request)));
    else if (type === "message.received") add(ROOT_TASK, step("input", textOf(data.message)));
    else if (type === "model.requested" && answered.has(data.request))
      add(data.taskId, step("request", data.manifest.preamble));
    else if (type === "model.responded" && data.text.trim()) add(data.taskId, step("reply", data.text));
    else if (type === "tool.requested" && isShown(data))
      calls.set(
        data.callId,
        add(data.taskId, step("call", `${data.tool} ${canonicalJson(data.arguments ?? {})}`)),
      );
    else if (type === "tool.finished")
      calls
        .get(data.callId)
        ?.push(step("result", data.verdict?.detail ?? `${data.status}: ${data.observation}`));
    else if (type === "validation.passed" || type === "validation.failed")
      add(
        data.taskId,
        step("verdict", data.results.map((each) => `${each.clauseId} ${each.status}`).join(", ")),
      );
    else if (type === "task.finished" && data.taskId !== ROOT_TASK)
      add(data.taskId, step("end", data.status));
    else if (type === "run.finished")
      add(ROOT_TASK, step("end", `${data.result.outcome} (${data.result.stopReason})`));
  }
  return new Map([...tasks].map(([taskId, groups]) => [taskId, groups.flat()]));
}
