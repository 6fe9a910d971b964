import { DEFAULT_POOL, type RunKey, type Secret, type Tool, type Workspace } from "#contracts";
import type { Folders } from "#folders";
import { openSecrets, type Runtime, repeat, type Subscription, startActor } from "#runtime";
import { callOf, executorMailbox, type WorkOf } from "#state";
import { decideCall } from "./call/decide.ts";
import { Quarantine } from "./call/quarantine.ts";
import type { Executor } from "./executor.ts";
import { openTools } from "./open-tools.ts";

export type ExecutorOptions = {
  slots?: number;
  pools?: readonly string[];
  tools?: readonly Tool[];
  secrets?: Record<string, Secret>;
  workspaces?: Record<string, Workspace>;
  folders: Folders;
  hidden?: readonly string[];
};

const CLEANUP_MS = 5_000;

/** The only service that touches the outside world. */
export async function startExecutor(runtime: Runtime, options: ExecutorOptions): Promise<Subscription> {
  const { slots = 64, pools = [DEFAULT_POOL], tools = [], workspaces = {}, folders, hidden = [] } = options;
  const volume = await folders.volumeId();
  const markers = new Map<string, string>();
  async function markerOf(workspaceId: string): Promise<string> {
    const marker = markers.get(workspaceId) ?? (await folders.marker(workspaceId));
    markers.set(workspaceId, marker);
    return marker;
  }
  const secrets = openSecrets(options.secrets);
  const open = openTools(runtime);
  const executor: Executor = {
    runtime,
    slots,
    tools,
    open,
    quick: new WeakSet(),
    secrets,
    workspaces,
    folders,
    hidden,
    volume,
    markerOf,
  };

  const quarantine = new Quarantine(runtime.clock);
  const actor = await startActor<WorkOf<"executor">>(runtime, {
    mailboxes: pools.flatMap((pool) => [executorMailbox(pool), executorMailbox(pool, volume)]),
    slots,
    handlers: {
      call: (run, callId) =>
        quarantine.admit(run, callOf(run, callId), () =>
          decideCall({ ...executor, secrets: secrets.forCall() }, run, callId),
        ),
    },
  });
  for (const tool of tools) open.hold(tool);

  const isFinished = async (run: RunKey) =>
    ((await runtime.store.log.row(run))?.status ?? "finished") === "finished";
  const cleanup = repeat(runtime.clock, CLEANUP_MS, () =>
    folders
      .sweep(isFinished)
      .catch((err: unknown) => runtime.logger.warn({ err }, "could not clear finished runs' folders")),
  );
  return {
    async stop() {
      await Promise.all([actor.stop(), cleanup.stop()]);
      await Promise.all([open.close(), folders.close()]);
    },
  };
}
