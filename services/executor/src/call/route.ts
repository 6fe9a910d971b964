import { DEFAULT_WORKSPACE, MAKE_A_CHECKOUT, REBUILD, ROOT_TASK, SURVEY } from "#contracts";
import { type Decision, defer, keyOf, NOTHING, SILENT_AFTER_MS } from "#runtime";
import {
  executorMailbox,
  FOLDER_HOME,
  finishCall,
  homeKeyOf,
  isRebuilding,
  isRecorded,
  type RunState,
  requestCall,
  rootRunIdOf,
  setupFailed,
} from "#state";
import type { ResolvedCall } from "../attempt/job.ts";
import { checkoutLost } from "./rebuild.ts";
import { quieterVolume, servedVolumes } from "./spread.ts";

const ASK_AGAIN: Decision = { events: [], retryInMs: 500 };

/** What follows for a call whose folder or page is elsewhere. Undefined if it can run here. */
export async function route(resolved: ResolvedCall): Promise<Decision | undefined> {
  const { executor, run, call, tool } = resolved;
  if (isRecorded(run)) return undefined;
  // Without its executor a page is gone, which its tool says.
  if (!tool.folder) return call.sticky && forward(resolved, run.homes?.[homeKeyOf(call)]);

  const { runtime } = executor;
  const { source, parent } = run.input;
  const root = (parent && (await runtime.runs.load({ ...keyOf(run), runId: rootRunIdOf(run) }))) ?? run;
  const isNewFormat = (await runtime.store.format()) > 1;
  if (isNewFormat && !source && !parent && tool.name === SURVEY) return toWorkspace(resolved);
  if (isNewFormat && source) {
    if (!parent && MAKE_A_CHECKOUT.includes(tool.name)) {
      const quieter = root.homes?.[FOLDER_HOME] ? undefined : await quieterVolume(resolved);
      return quieter ? postTo(resolved, quieter) : undefined;
    }
    if (isRebuilding(root)) return ASK_AGAIN;
    if (root.homes?.[FOLDER_HOME]) return toCheckout(resolved, root);
  }
  return toSharedFolder(resolved, root);
}

/** The root's log says where the checkout is, for its whole tree. */
async function toCheckout(resolved: ResolvedCall, root: RunState): Promise<Decision | undefined> {
  const { executor, run, agent, call } = resolved;
  const home = root.homes?.[FOLDER_HOME];
  if (root.rebuildFailure) {
    const observation = `The run's checkout was lost, and could not be made again. ${root.rebuildFailure}`;
    return {
      events: [run.stopping ? finishCall(call, { status: "error", observation }) : setupFailed(observation)],
    };
  }
  if ((run.homes?.[FOLDER_HOME] ?? home) !== home)
    return { events: [await checkoutLost(executor.runtime, root)] };
  if (home === executor.volume) return undefined;
  const forwarded = await forward(resolved, home);
  if (forwarded) return forwarded;

  const alive = await executor.runtime.store.workers.alive(SILENT_AFTER_MS);
  if (alive.some(({ mailboxes }) => mailboxes.includes(executorMailbox(undefined, home))))
    return elsewhere(resolved, "No executor of this call's pool has the volume with the run's checkout.");
  // After an outage of Postgres everyone looks silent. And a write in flight there may yet be recorded.
  const isSteady = alive.some(
    ({ id, steadyMs }) => id === executor.runtime.workerId && steadyMs >= SILENT_AFTER_MS,
  );
  if (!isSteady || root.calls.some(({ running, folder }) => running && folder)) return ASK_AGAIN;
  const request = { taskId: ROOT_TASK, tool: REBUILD, arguments: {}, origin: "runtime" } as const;
  const lost = await checkoutLost(executor.runtime, root);
  const events = [lost, requestCall(root, agent, request)];
  return root === run ? { events } : { events: [lost], other: { run: root, events } };
}

/** All runs of a workspace begin on the volume that has its folder. */
async function toWorkspace(resolved: ResolvedCall): Promise<Decision | undefined> {
  const { executor, run } = resolved;
  const { workspaceId } = run;
  const { workers } = executor.runtime.store;
  const owner = await workers.claimFolder(workspaceId, executor.volume);
  if (owner === executor.volume) return undefined;
  const forwarded = await forward(resolved, owner);
  if (forwarded) return forwarded;
  // A folder that the operator has named is there wherever they have mounted it.
  if (workspaceId === DEFAULT_WORKSPACE || executor.workspaces[workspaceId]?.dir)
    return (await workers.claimFolder(workspaceId, executor.volume, owner)) === executor.volume
      ? undefined
      : ASK_AGAIN;
  const release = `If it is gone for good, run \`surety workspaces release-folder ${workspaceId}\`.`;
  return elsewhere(resolved, `No executor has the volume with this workspace's folder.`, release);
}

/** A workspace's folder can't be made again, so its calls wait for their volume. */
async function toSharedFolder(resolved: ResolvedCall, root: RunState): Promise<Decision | undefined> {
  const { executor, run } = resolved;
  const marker = run.input.parent?.volume ?? run.survey?.volume;
  if (!marker || marker === (await executor.markerOf(run.workspaceId))) return undefined;
  return (
    (await forward(resolved, root.homes?.[FOLDER_HOME])) ??
    elsewhere(resolved, "An executor sees another volume than the one that this run began on.")
  );
}

/** Passes the call on to another volume, if a living executor of its pool has that. */
async function forward(resolved: ResolvedCall, volume: string | undefined) {
  if (!volume || volume === resolved.executor.volume) return undefined;
  return (await servedVolumes(resolved)).includes(volume) ? postTo(resolved, volume) : undefined;
}

function postTo({ executor, run, call }: ResolvedCall, volume: string): Decision {
  const message = { ...keyOf(run), work: `call:${call.callId}`, seq: run.seq, events: [] };
  executor.runtime.bus.post(executorMailbox(call.pool, volume), message);
  return NOTHING;
}

function elsewhere({ run, call }: ResolvedCall, reason: string, ...more: string[]): Decision {
  return defer(run, `call:${call.callId}`, [reason, "Start one with that data folder.", ...more].join(" "));
}
