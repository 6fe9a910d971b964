import { SuretyError } from "#base";
import { type RunKey, type RunView, upcast } from "#contracts";
import type { RunRow, Runtime } from "#runtime";
import { viewOf } from "#state";
import type { Watch } from "./watches.ts";

export function unknownRun({ runId }: RunKey): SuretyError {
  return new SuretyError("unknown_run", `There is no run "${runId}" in this workspace. Check the id.`);
}

export async function rowOf({ store }: Runtime, run: RunKey): Promise<RunRow> {
  const row = await store.log.row(run);
  if (!row) throw unknownRun(run);
  return row;
}

export async function currentView(runtime: Runtime, row: RunRow): Promise<RunView> {
  const { workspaceId, runId, agent, userId, conversationId, setAside } = row;
  if (row.status === "finished") {
    // The last event nearly always has the result, which spares folding the whole run.
    const [last] = (await runtime.store.log.read(row, { after: row.seq - 1, limit: 1 })).map((stored) =>
      upcast(stored),
    );
    if (last?.type === "run.finished")
      return { runId, status: "finished", userId, conversationId, agent, ...last.data };
  }
  const run = await runtime.runs.load({ workspaceId, runId });
  if (!run) throw unknownRun(row);
  const view = viewOf(run);
  if (!setAside || view.result) return view;
  const description = `The run was set aside after repeated errors: ${setAside}`;
  return { ...view, waiting: [...(view.waiting ?? []), { for: "operator", description }] };
}

/** The run at its end, or as it is after `ms`. */
export async function viewAtEnd(runtime: Runtime, watch: Watch, ms: number): Promise<RunView> {
  let endedAtSeq: number | undefined;
  watch.onEnd(({ seq }) => {
    endedAtSeq = seq;
    watch.alarm.ring();
  });
  watch.onPoll((end) => {
    if (end?.finished !== false) watch.alarm.ring();
  });
  try {
    let row = await rowOf(runtime, watch.run);
    if (row.status !== "finished") {
      await watch.alarm.sleep(ms);
      row = endedAtSeq ? { ...row, status: "finished", seq: endedAtSeq } : await rowOf(runtime, watch.run);
    }
    return await currentView(runtime, row);
  } finally {
    watch.close();
  }
}
