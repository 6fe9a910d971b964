import { z } from "zod";
import {
  BASELINE,
  Baseline,
  BaselineArguments,
  defineTool,
  event,
  REBUILD,
  type RunEvent,
  type Tool,
  upcast,
} from "#contracts";
import { CHECKOUT_TIMEOUT_MS, type Stage } from "#folders";
import { type Runtime, readSeries } from "#runtime";
import { checkpointsIn, ownEvents, type RunState } from "#state";
import type { Executor } from "../executor.ts";

/** More runs than a tree's budget pays for. */
const MAX_TREE = 100_000;

export function rebuild({ runtime, folders }: Executor, root: RunState): Tool {
  return defineTool({
    name: REBUILD,
    description: "Make a lost checkout again, from its commit and the work that the log keeps.",
    input: z.strictObject({}),
    effect: "read",
    folder: "read",
    timeoutMs: 2 * CHECKOUT_TIMEOUT_MS,
    async run(_, context) {
      const { repository = "" } = root.input.source ?? {};
      const ref = root.survey?.baseCommit;
      await folders.rebuild({ repository, ref }, await stagesOf(runtime, root), context);
      return `Checked out ${ref} again, with the work so far.`;
    },
  });
}

/** Tells the model what its new checkout has, and what it lacks. */
export async function checkoutLost(runtime: Runtime, root: RunState) {
  const { checkpoints } = await recordOf(runtime, root);
  const problem = checkpoints.sort((a, b) => a.seenAt - b.seenAt).at(-1)?.problem;
  const kept = problem
    ? `Your latest changes are missing, since they could not be stored (${problem}). Look at what is there before you go on.`
    : "It has your changes up to your last call that finished.";
  return event("checkout.lost", {
    note:
      `The machine that held your working folder is gone, so the folder was made again on another. ${kept} ` +
      "Lost are: what an interrupted call did, files that git ignores (apart from what the repository's setup " +
      "installs), your commits, and any open browser page.",
  });
}

/** The checkpoints of a tree of runs, and the baselines of those that are at work. */
async function recordOf({ store }: Runtime, { workspaceId, runId }: RunState) {
  const checkpoints = [];
  const baselines = [];
  for (const member of await store.log.list({ workspaceId, rootRunId: runId, limit: MAX_TREE })) {
    const history = (await store.log.read(member)).map((stored) => upcast(stored));
    checkpoints.push(...checkpointsIn(history));
    if (member.status !== "finished") baselines.push(...baselineIn(history));
  }
  return { checkpoints, baselines };
}

/** The root's baseline, those of the children at work, and now. Before the root's there is no work. */
async function stagesOf(runtime: Runtime, root: RunState): Promise<Stage[]> {
  const { workspaceId, runId } = root;
  const { checkpoints, baselines } = await recordOf(runtime, root);
  const [first, ...ofChildren] = baselines.sort((a, b) => a.at - b.at);
  if (first?.runId !== runId) return [];

  const stages: Stage[] = [{ series: new Uint8Array(), baseline: first }];
  for (const baseline of [...ofChildren, undefined]) {
    const earlier = checkpoints.filter(({ seenAt }) => seenAt <= (baseline?.at ?? Infinity));
    stages.push({ series: await readSeries(runtime.store.artifacts, workspaceId, earlier), baseline });
  }
  return stages;
}

function baselineIn(history: RunEvent[]) {
  const asked = new Map<string, unknown>();
  return ownEvents(history).flatMap(({ type, data, runId, at }) => {
    if (type === "tool.requested" && data.tool === BASELINE && data.origin === "runtime")
      asked.set(data.callId, data.arguments);
    if (type !== "tool.finished" || data.status !== "ok" || !asked.has(data.callId)) return [];
    return {
      runId,
      at,
      args: BaselineArguments.parse(asked.get(data.callId)),
      ...Baseline.parse(data.facts),
    };
  });
}
