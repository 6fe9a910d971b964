import type { Census, FeedLead, FeedSource, Purge, Store } from "#runtime";
import { bucketFrom } from "../s3.ts";
import { postgresAgents } from "./agents.ts";
import { postgresArtifacts } from "./artifacts.ts";
import { census } from "./census.ts";
import { postgresCommit } from "./commit/commit.ts";
import { GROUPS_IN_FLIGHT } from "./commit/groups.ts";
import { type DatabaseOptions, openDatabase } from "./database.ts";
import { postgresDeliveries } from "./deliveries.ts";
import { postgresFeed } from "./feed.ts";
import { tryLead } from "./feed-lead.ts";
import { type Health, postgresHealth } from "./health.ts";
import { postgresKeepAlive } from "./keep-alive.ts";
import { postgresLeftovers } from "./leftovers.ts";
import { postgresMemories } from "./memories.ts";
import { checkBucket, removeUnnamed } from "./objects.ts";
import { packer } from "./pack.ts";
import { postgresPermits } from "./permits.ts";
import { purge } from "./purge.ts";
import { postgresReads } from "./reads.ts";
import { type HeadOf, type RebuildReport, rebuild } from "./rebuild.ts";
import { postgresSchedules } from "./schedules.ts";
import { postgresFormat, readFormat } from "./schema/format.ts";
import { requireSchema } from "./schema/migrate.ts";
import { postgresSweep } from "./sweep.ts";
import { postgresTenants } from "./tenants.ts";
import { postgresTickets } from "./tickets.ts";
import { postgresUsage } from "./usage.ts";
import { postgresWebhooks } from "./webhooks.ts";
import { postgresFolders, postgresWorkers } from "./workers.ts";

export type { HeadOf, RebuildReport } from "./rebuild.ts";
export { finishUpgrade, migrate } from "./schema/migrate.ts";

const MAINTENANCE_TIMEOUT_MS = 600_000;

/**
 * For statements that run all the time. A plan made while the tables were empty, or on statistics from before a
 * burst, must still be right at millions of rows: so every row is reached through its index.
 */
const BY_INDEX = {
  plan_cache_mode: "force_generic_plan",
  enable_seqscan: "off",
  enable_bitmapscan: "off",
  enable_hashjoin: "off",
  enable_mergejoin: "off",
  enable_memoize: "off",
};

export type PostgresOptions = Pick<DatabaseOptions, "url" | "logger"> & {
  /** Connections for queries. Grouped commits, heartbeats, the sweep and the feed have their own. */
  poolSize?: number;
  /** The longest that one query may take. */
  timeoutMs?: number;
  /** Where `SURETY_ARTIFACTS` and the `AWS_*` variables are read. */
  env?: NodeJS.ProcessEnv;
};

export type PostgresStore = Store &
  Health & {
    feed: FeedSource;
    purge: Purge;
    rebuild(headOf: HeadOf): Promise<RebuildReport>;
    census(): Promise<Census>;
    close(): Promise<void>;
  };

/** Rejects with UnavailableError while Postgres is out of reach, and with a SuretyError if its schema doesn't fit. */
export async function openPostgres({
  url,
  logger,
  poolSize = 6,
  timeoutMs = 10_000,
  env = process.env,
}: PostgresOptions): Promise<PostgresStore> {
  const bucket = bucketFrom(env);
  const vitals = { isAtWork: false, repliedAt: 0, isDiskFull: false };
  const open = (options: Pick<DatabaseOptions, "poolSize"> & Partial<DatabaseOptions>) =>
    openDatabase({ url, logger, timeoutMs, vitals, ...options });
  const queries = open({ poolSize });
  const groups = open({ poolSize: GROUPS_IN_FLIGHT, settings: BY_INDEX });
  const polls = open({ poolSize: 2, settings: BY_INDEX });
  // Heartbeats must not queue behind work, or a busy process would be taken for dead.
  const heartbeats = open({ poolSize: 2 });
  const maintenance = open({ poolSize: 2, timeoutMs: MAINTENANCE_TIMEOUT_MS });
  let lead: FeedLead | undefined;

  async function close() {
    await lead?.release();
    await Promise.all([queries, groups, polls, heartbeats, maintenance].map((database) => database.close()));
  }

  const { db } = queries;
  let format: Store["format"];
  try {
    await requireSchema(db);
    format = postgresFormat(db, await readFormat(db));
    if (bucket) await checkBucket(bucket);
    vitals.isAtWork = true;
  } catch (error) {
    await close();
    throw error;
  }

  const pack = packer(db, bucket, format);
  return {
    format,
    log: {
      commit: postgresCommit(queries, groups, pack, logger),
      ...postgresReads(queries),
      ...postgresTickets(db),
      ...postgresSweep(polls.db),
    },
    artifacts: postgresArtifacts(db, pack, bucket),
    memories: postgresMemories(db),
    workers: {
      ...postgresWorkers(heartbeats.db),
      ...postgresFolders(db),
      keepAlive: postgresKeepAlive({ url, logger }),
    },
    permits: postgresPermits(db),
    agents: postgresAgents(db),
    tenants: postgresTenants(db),
    schedules: postgresSchedules(db),
    webhooks: postgresWebhooks(db),
    deliveries: { ...postgresDeliveries(db), claim: postgresDeliveries(polls.db).claim },
    usage: postgresUsage(db),
    feed: {
      ...postgresLeftovers(db),
      ...postgresFeed(polls),
      async lead() {
        const won = await tryLead(heartbeats);
        lead = won ?? lead;
        return won;
      },
    },
    async purge(request) {
      const counts = await purge(maintenance.db, request);
      if (!request.dryRun) await removeUnnamed(maintenance.db, bucket);
      return counts;
    },
    rebuild: (headOf) => rebuild(maintenance.db, postgresReads(maintenance).read, headOf),
    census: () => census(db),
    ...postgresHealth(queries, vitals),
    close,
  };
}
