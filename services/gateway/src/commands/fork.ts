import { SuretyError } from "#base";
import type { Agent, Artifact, Forked, ForkRequest, NewEvent, RunEvent, RunKey } from "#contracts";
import { artifactOf, type Runtime, readSeries } from "#runtime";
import { checkCostCap, forkPoint, inheritedCount, planProblems, type RunState, readNamed } from "#state";
import { historyOf } from "../history.ts";
import type { AcceptSettings } from "../settings.ts";
import { checkPrices, checkSpend } from "./accept.ts";
import { idTaken } from "./busy.ts";
import { forkEvents } from "./fork-events.ts";
import { checkpointsOfTree } from "./fork-files.ts";

/** Starts a run with a copy of another's history. Nothing is appended to the original. */
export async function fork(
  runtime: Runtime,
  settings: AcceptSettings,
  key: RunKey,
  request: ForkRequest & { by: string },
): Promise<Forked> {
  const { tools = "recorded", by } = request;
  const history = await historyOf(runtime, key);
  const point = pointIn(history, request.at);
  const inherited = history.slice(0, point.seq);
  if (tools === "live" && inherited.some(({ type, data }) => type === "run.forked" && data.tools !== tools)) {
    throw refusal(
      `The calls of run ${key.runId} were answered from the log, so no live run can build on them. Fork run ${point.input.fork?.runId} instead.`,
    );
  }

  const { runId = runtime.newId() } = request;
  const isRepeat = () => hasForked(runtime, { ...key, runId }, point, { ...request, tools });
  if (await isRepeat()) return { runId, at: point.seq };

  const agent = await agentFor(runtime, point, request);
  const [problem] = planProblems(point.input.workflow ?? [], agent);
  if (problem) throw refusal(`Agent "${agent.id}" can't carry out this run's plan: ${problem}.`);
  // The planner lets judges pass a cap, so each fork of a run's end would pay for them again.
  checkPrices(settings, key.workspaceId, agent);
  await checkSpend(settings, key.workspaceId);
  const former = await runtime.agentOf(point).catch(unlessGone);
  const work = tools === "live" ? await workSoFar(runtime, key, inherited) : undefined;

  const now = runtime.clock.now();
  const { events, budget } = forkEvents({
    history,
    point,
    runId,
    agent,
    former,
    tools,
    stubs: request.stubs,
    by,
    patch: work?.ref,
    now,
  });
  checkCostCap(agent, [budget, ...point.tasks.map(({ spec }) => spec?.budget)]);
  const artifacts = await artifactsFor(runtime, key.workspaceId, events, work);
  const result = await runtime.runs.start({ workspaceId: key.workspaceId, runId }, events, artifacts);
  if (result === "committed" || (await isRepeat())) return { runId, at: point.seq };
  if (result !== "retired") throw idTaken(runId);
  throw refusal(`Version "${agent.version}" of agent "${agent.id}" is retired. Fork with another.`);
}

/** Whether the same request has made this fork already. It throws if the id is another run's. */
async function hasForked(
  runtime: Runtime,
  key: RunKey,
  point: RunState,
  request: ForkRequest,
): Promise<boolean> {
  const { fork: origin, agent, parent } = (await runtime.runs.load(key))?.input ?? {};
  if (!agent) return false;
  const { agentId, agentVersion = agentId ? agent.version : point.input.agent.version } = request;
  const isSameAgent = agent.id === (agentId ?? point.input.agent.id) && agent.version === agentVersion;
  const isSamePlace = !parent && origin?.runId === point.runId && origin.at === point.seq;
  if (isSameAgent && isSamePlace && origin.tools === request.tools) return true;
  throw idTaken(key.runId);
}

const refusal = (message: string) => new SuretyError("not_forkable", message);

function pointIn(history: RunEvent[], at: number): RunState {
  const [first] = history;
  const { parent, fork } = first?.type === "run.accepted" ? first.data : {};
  const name = `Run ${first?.runId}`;
  if (parent)
    throw refusal(`${name} is a child. Fork its root, ${parent.rootRunId}, before the child's start.`);
  if (at > history.length)
    throw refusal(`${name} has no event ${at}. Give a number from 1 to ${history.length}.`);
  const point = at > inheritedCount(history) ? forkPoint(history, at) : undefined;
  if (point) return point;
  throw refusal(
    `${name} has nothing of its own to go on from at event ${at}. Fork run ${fork?.runId} instead.`,
  );
}

function agentFor({ loader }: Runtime, { input }: RunState, { agentId, agentVersion }: ForkRequest) {
  if (agentId && !agentVersion) return loader.loadActive(agentId);
  return loader.load(agentId ?? input.agent.id, agentVersion ?? input.agent.version);
}

/** Another version may well be wanted because the first no longer loads. */
function unlessGone(error: unknown): Agent | undefined {
  if (error instanceof SuretyError && error.code !== "unavailable") return undefined;
  throw error;
}

async function workSoFar(runtime: Runtime, { workspaceId }: RunKey, inherited: RunEvent[]) {
  const checkpoints = await checkpointsOfTree(runtime, inherited);
  const problem = checkpoints.at(-1)?.problem;
  if (problem) throw refusal(`The files at that event were not kept. Fork at another. ${problem}`);
  const series = await readSeries(runtime.store.artifacts, workspaceId, checkpoints);
  return series.length > 0
    ? artifactOf(series, { mediaType: "text/x-diff", name: "changes.patch" })
    : undefined;
}

/** They are committed as the fork's too, so that it still replays once its original is purged. */
async function artifactsFor(
  { store }: Runtime,
  workspaceId: string,
  events: NewEvent[],
  work: Artifact | undefined,
): Promise<Artifact[]> {
  const read = async (name: string) =>
    name === work?.ref.sha256 ? work : store.artifacts.get(workspaceId, name);
  const artifacts: Artifact[] = [];
  for await (const { sha256, found } of readNamed(events, read)) {
    if (!found) throw refusal(`The run's artifact ${sha256} is gone, so a fork could not be replayed.`);
    artifacts.push(found);
  }
  return artifacts;
}
