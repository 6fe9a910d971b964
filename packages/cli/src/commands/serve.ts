import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { pino } from "pino";
import { SuretyError } from "#base";
import type { ServiceName } from "#contracts";
import * as host from "#host";
import { stateFolder } from "#stack";
import type { ProjectFlags } from "../flags.ts";
import { dataDirOf } from "../local/find.ts";
import { askedToEnd } from "../signals.ts";

type Flags = ProjectFlags & { pool?: string[]; slots?: number; port?: number };

/** When `surety dev` is killed its Postgres ends too, and nothing that is drained could be recorded. */
const ORPHAN_MS = 1_000;

export async function serve(name: ServiceName, flags: Flags): Promise<void> {
  // On a machine with much memory, V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString("--heap-growing-percent=50");
  const started = await start(name, flags).catch(async (error: unknown) => {
    if (!process.send || !(error instanceof SuretyError)) throw error;
    process.exitCode = 2;
    await tellParent({ failed: error.message });
  });
  if (!started) return;
  const { service, settings, logger } = started;

  const orphaned = once(process, "disconnect").then(() => sleep(ORPHAN_MS));
  const ending = askedToEnd();
  logger.info({ port: service.port }, "Ready");
  await tellParent({ ready: true });

  await Promise.race([ending, orphaned]);
  logger.info("Draining");
  const overdue = sleep(settings.SURETY_DRAIN_SECONDS * 1000);
  if (await Promise.race([service.stop().then(() => true), overdue, orphaned])) return;
  logger.warn("Stopped with work in flight. The scheduler will recover it");
  process.exitCode = 1;
}

async function start(name: ServiceName, flags: Flags) {
  if (flags.pool && name !== "executor") {
    throw new SuretyError(
      "invalid_input",
      `Only an executor serves a pool. Leave out --pool for the ${name}.`,
    );
  }
  const fromEnvironment = host.readSettings(process.env);
  const settings = {
    ...fromEnvironment,
    SURETY_PORT: flags.port ?? fromEnvironment.SURETY_PORT,
    SURETY_SLOTS: flags.slots ?? fromEnvironment.SURETY_SLOTS,
    SURETY_POOLS: flags.pool ?? fromEnvironment.SURETY_POOLS,
  };
  // At exit, pino's own stream retries for ever to write to a reader that has gone.
  const logger = pino({ name, level: settings.SURETY_LOG_LEVEL }, process.stdout);
  host.surviveStrays(logger);

  const dataDir = dataDirOf(flags);
  const project = await host.loadProject(host.findConfig(flags), dataDir);
  // A workspace's folder may be a home folder, with other stacks' keys in it.
  const places = { dir: host.defaultFolder(project, flags.dir), dataDir, hidden: [stateFolder()] };
  return { service: await host.serve(name, { project, places, settings, logger }), settings, logger };
}

function tellParent(report: { ready: true } | { failed: string }): Promise<unknown> {
  return new Promise((sent) =>
    process.send ? process.send(report, undefined, undefined, sent) : sent(null),
  );
}
