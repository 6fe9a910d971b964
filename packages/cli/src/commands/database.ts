import { migrate as applyMigrations, finishUpgrade, openPostgres, type PostgresStore } from "#adapters";
import { SuretyError } from "#base";
import { NEWEST_FORMAT, type StoredEvent, upcast } from "#contracts";
import { fold, headOf, REDUCER_VERSION } from "#state";
import type { ClientFlags } from "../flags.ts";
import { stackOrDatabase } from "../local/find.ts";
import { note, print, printJson } from "../terminal.ts";
import { counted, nameOf } from "../words.ts";

type Flags = ClientFlags & { databaseUrl?: string };

/** A shorter run is folded about as fast as its snapshot is read. */
const SNAPSHOT_FROM = 200;

export async function migrate(flags: Flags & { finish?: boolean }): Promise<void> {
  const { applied, raised, format } = await withDatabase(flags, async (url) => ({
    applied: await applyMigrations(url),
    raised: flags.finish && (await finishUpgrade(url)),
    format: await inStore(url, (store) => store.format()),
  }));
  if (flags.json) return printJson({ applied, format });
  if (applied.length > 0) print(`Applied: ${applied.join(", ")}.`);
  if (raised) print(`The upgrade is finished: the database has format ${format}.`);
  else if (format < NEWEST_FORMAT)
    print(
      `The database keeps format ${format}, so you can go back. For new features, run \`surety migrate --finish\`.`,
    );
  else if (applied.length === 0) print("The database is up to date.");
}

export async function deploy(flags: Flags & { check?: boolean }): Promise<void> {
  const host = await import("#host");
  const project = await host.loadProject(host.findConfig(flags));
  const { agents, breakages } = await withDatabase(flags, (url) =>
    host.deploy(project, url, "surety deploy", { dryRun: flags.check }),
  );
  if (breakages.length > 0) process.exitCode = 1;
  if (flags.json) return printJson({ agents, breakages });
  for (const agent of agents) print(`${nameOf(agent)} ${flags.check ? "would be" : "is"} active.`);
  for (const { message } of breakages) note(message);
  if (breakages.length === 0) print("The config has the code of every active agent and unfinished run.");
}

export async function purge(
  flags: Flags & { user?: string; olderThan?: number; dryRun?: boolean },
): Promise<void> {
  const { workspace: workspaceId, user: userId, olderThan: olderThanMs, dryRun } = flags;
  if (workspaceId === undefined && userId === undefined && olderThanMs === undefined) {
    throw new SuretyError("invalid_input", "Say what to purge, with --older-than, --workspace or --user.");
  }
  const counts = await withStore(flags, async (store) => {
    if (workspaceId !== undefined) await requireWorkspace(store, workspaceId);
    return store.purge({ workspaceId, userId, olderThanMs, dryRun });
  });
  if (counts.unfinished) {
    process.exitCode = 1;
    note(
      `This leaves ${counted(counts.unfinished, "unfinished run")}. Cancel what is left and purge again, or use "surety users erase".`,
    );
  }
  if (flags.json) return printJson(counts);
  const { runs, events, artifacts, memories } = counts;
  print(
    `${dryRun ? "Would delete" : "Deleted"} ${counted(runs, "run")}, ${counted(events, "event")}, `,
    `${counted(artifacts, "artifact")} and ${memories} ${memories === 1 ? "memory" : "memories"}.`,
  );
  const { schedules = 0, webhooks = 0 } = counts;
  if (schedules + webhooks > 0)
    print(`Also ${counted(schedules, "schedule")} and ${counted(webhooks, "webhook")}.`);
}

export async function releaseFolder(workspaceId: string, flags: Flags): Promise<void> {
  await withStore(flags, async (store) => {
    await requireWorkspace(store, workspaceId);
    await store.workers.releaseFolder(workspaceId);
  });
  print(
    `The next run of ${workspaceId} begins on any executor. Cancel the runs that began on the old folder.`,
  );
}

async function requireWorkspace({ tenants }: PostgresStore, workspaceId: string): Promise<void> {
  if (await tenants.hasWorkspace(workspaceId)) return;
  throw new SuretyError(
    "invalid_input",
    `There is no workspace ${JSON.stringify(workspaceId)}. "surety workspaces list" shows them.`,
  );
}

export async function rebuild(flags: Flags): Promise<void> {
  const report = await withStore(flags, (store) => store.rebuild(derive));
  if (report.failed.length > 0) process.exitCode = 1;
  if (flags.json) return printJson(report);
  for (const { workspaceId, runId, error } of report.failed)
    note(`Left ${workspaceId}/${runId} as it was: ${error}`);
  print(`Rebuilt ${counted(report.runs, "run")} from the log.`);
}

function derive(events: StoredEvent[]) {
  const state = fold(events.map((stored) => upcast(stored)));
  const isWorthOne = state.seq >= SNAPSHOT_FROM && !state.result;
  return {
    head: headOf(state),
    snapshot: isWorthOne ? { reducerVersion: REDUCER_VERSION, seq: state.seq, state } : undefined,
  };
}

export async function republish(
  flags: Flags & { run?: string; since?: number; all?: boolean },
): Promise<void> {
  const { workspace: workspaceId, run: runId, since, all } = flags;
  if (!all && workspaceId === undefined && runId === undefined && since === undefined) {
    throw new SuretyError(
      "invalid_input",
      "Say what to publish again, with --since, --run, --workspace or --all.",
    );
  }
  const from = since === undefined ? undefined : Date.now() - since;
  const runs = await withStore(flags, (store) => store.feed.rewind({ workspaceId, runId, since: from }));
  if (flags.json) printJson({ runs });
  else print(`The gateway will publish the events of ${counted(runs, "run")} again.`);
}

function withStore<Result>(flags: Flags, use: (store: PostgresStore) => Promise<Result>): Promise<Result> {
  return withDatabase(flags, (url) => inStore(url, use));
}

async function inStore<Result>(url: string, use: (store: PostgresStore) => Promise<Result>): Promise<Result> {
  const store = await openPostgres({ url });
  return use(store).finally(() => store.close());
}

/** A folder that is named outranks DATABASE_URL, which may belong to another program. */
async function withDatabase<Result>(flags: Flags, use: (url: string) => Promise<Result>): Promise<Result> {
  const named = flags.databaseUrl ?? ((flags.dir ?? flags.dataDir) ? undefined : process.env.DATABASE_URL);
  if (named) return use(named);
  const found = await stackOrDatabase(flags, "give --database-url");
  return use(found.databaseUrl).finally(() => ("stop" in found ? found.stop() : undefined));
}
