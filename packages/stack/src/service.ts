import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { SuretyError } from "#base";
import type { ServiceName } from "#contracts";
import { describeExit, type Running, spawnChild } from "./processes/child.ts";

const START_TIMEOUT_MS = 120_000;
const DRAIN_TIMEOUT_MS = 120_000;

const Report = z.union([z.object({ ready: z.literal(true) }), z.object({ failed: z.string() })]);

interface ServiceLaunch {
  name: ServiceName;
  /** Arguments for Node. */
  args: string[];
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onLine: (line: string) => void;
}

/** Forks one service and waits for its report over IPC. If it can't start, it is gone when this throws. */
export async function startService({ name, args, env, signal, onLine }: ServiceLaunch): Promise<Running> {
  const { child, ...service } = await spawnChild(process.execPath, args, {
    env,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    stopSignal: "SIGTERM",
    graceMs: DRAIN_TIMEOUT_MS,
  });

  let lastError = "";
  for (const input of [child.stdout, child.stderr]) {
    if (!input) continue;
    createInterface({ input }).on("line", (line) => {
      if (/^\w*Error\b/.test(line)) lastError = `: ${line}`;
      onLine(line);
    });
  }

  const reported = new Promise<string | undefined>((resolve) => {
    child.on("message", (message) => {
      const report = Report.safeParse(message).data;
      if (report) resolve("failed" in report ? report.failed : undefined);
    });
  });
  const settled = new AbortController();
  const failure = await Promise.race([
    reported,
    // "close" follows the last message and line, which "exit" may overtake.
    once(child, "close").then(
      async () => `The ${name} ${describeExit(await service.exited)} at start${lastError}`,
    ),
    sleep(
      START_TIMEOUT_MS,
      `The ${name} was not ready in time. Check that Postgres and NATS can be reached.`,
      {
        signal: AbortSignal.any([signal, settled.signal]),
      },
    ).catch(() => `The ${name} was stopped while it started.`),
  ]);
  settled.abort();
  if (failure === undefined) return service;

  await service.stop();
  throw new SuretyError("service_failed", failure);
}
