import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { SuretyError } from "#base";
import { SERVICES } from "#contracts";
import { readIfPresent, writePrivate } from "./data-folder.ts";
import { isAlive } from "./processes/child.ts";
import { isFree, LOOPBACK } from "./processes/ports.ts";

const StackInfo = z.object({
  url: z.string(),
  apiKey: z.string(),
  workspaceId: z.literal("default"),
  natsUrl: z.string(),
  databaseUrl: z.string(),
  pids: z.partialRecord(z.enum([...SERVICES, "postgres", "nats"]), z.number()),
  /** The command that runs it, such as `surety dev`. */
  by: z.string().optional(),
});
export type StackInfo = z.infer<typeof StackInfo>;

const StackFile = StackInfo.extend({ claim: z.string() });

/** The sole right to run a stack on a data folder. */
export interface Claim {
  /** Lets `findStack` find the stack. */
  publish(info: StackInfo): void;
  release(): void;
}

/**
 * A claim is a file named for a process and a port that it holds open. The kernel ends both when the
 * process dies, so a killed stack's claim is void at once, even if another process gets its id.
 */
export async function claimDataFolder(dataDir: string): Promise<Claim> {
  const claims = join(dataDir, "claims");
  const stackFile = join(dataDir, "stack.json");
  mkdirSync(claims, { recursive: true });
  const beacon = createServer((socket) => socket.destroy()).unref();
  await once(beacon.listen(0, LOOPBACK), "listening");
  const claim = `${process.pid}-${(beacon.address() as AddressInfo).port}`;

  // Each writes before it looks, so two can't both win. If both give way, chance parts them next time.
  for (let tries = 1; ; tries++) {
    writeFileSync(join(claims, claim), "");
    const rival = await liveRival(claims, claim);
    if (!rival) break;
    rmSync(join(claims, claim));
    if (tries === 5) {
      beacon.close();
      const by = (await findStack(dataDir))?.by;
      throw new SuretyError(
        "stack_running",
        `A stack (${by ? `${by}, ` : ""}process ${Number.parseInt(rival, 10)}) is already using ${dataDir}. Stop it, or use another --data-dir.`,
      );
    }
    await sleep(randomInt(10, 100));
  }

  return {
    publish: (info) => writePrivate(stackFile, `${JSON.stringify({ ...info, claim }, null, 2)}\n`),
    release() {
      for (const file of [stackFile, join(claims, claim)]) rmSync(file, { force: true });
      beacon.close();
    },
  };
}

/** The stack that is up on this data folder, if there is one. */
export async function findStack(dataDir: string): Promise<StackInfo | undefined> {
  const text = readIfPresent(join(dataDir, "stack.json"));
  if (!text) return undefined;
  const { claim, ...info } = StackFile.parse(JSON.parse(text));
  return (await isLive(claim)) ? info : undefined;
}

async function liveRival(claims: string, own: string): Promise<string | undefined> {
  for (const claim of readdirSync(claims).filter((each) => each !== own)) {
    if (await isLive(claim)) return claim;
    rmSync(join(claims, claim), { force: true });
  }
  return undefined;
}

async function isLive(claim: string): Promise<boolean> {
  const [pid = 0, port = 0] = claim.split("-").map(Number);
  return isAlive(pid) && !(await isFree(port));
}
