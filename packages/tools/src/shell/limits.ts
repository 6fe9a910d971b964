import { existsSync, readdirSync, readFileSync, statfsSync } from "node:fs";
import { totalmem } from "node:os";
import { z } from "zod";

const MB = 2 ** 20;
const TMPFS = 0x01021994;
/** A sandbox's folders whose files take memory. */
const IN_MEMORY = ["", "/tmp", "/dev"];

export const Limits = z.strictObject({
  memoryMb: z.int().positive().optional(),
  processes: z.int().positive().optional(),
  writtenMb: z.int().positive().optional(),
});
export type Limits = Required<z.infer<typeof Limits>>;
export type Limit = keyof Limits;

export function withDefaults(given: Partial<Limits> = {}): Limits {
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const { memoryMb = Math.floor((available * 0.75) / MB), processes = 2_048, writtenMb = 32_768 } = given;
  return { memoryMb, processes, writtenMb };
}

export function describeLimit(limit: Limit, limits: Limits): string {
  const units = { memoryMb: "MB of memory", processes: "processes", writtenMb: "MB written to disk" };
  return `${limits[limit]} ${units[limit]}`;
}

/**
 * The limit that a sandbox has passed, given its first process. It is measured from outside, because a cgroup needs
 * rights that an executor seldom has, and an rlimit holds for one process and doesn't tell when it was hit.
 */
export function exceeded(pid: number, limits: Limits): Limit | undefined {
  const root = `/proc/${pid}/root`;
  // Until the sandbox is set up this is the host's /proc, in which we find ourselves.
  if (existsSync(`${root}/proc/self`)) return undefined;
  const pids = unlessGone(() => readdirSync(`${root}/proc`))?.filter((name) => /^\d+$/.test(name)) ?? [];
  if (pids.length > limits.processes) return "processes";

  let [memoryBytes, writtenBytes] = [0, 0];
  for (const id of pids) {
    const [status, io] = ["status", "io"].map((name) => figuresIn(`${root}/proc/${id}/${name}`));
    memoryBytes += 1024 * ((status?.RssAnon ?? 0) + (status?.RssShmem ?? 0) + (status?.VmSwap ?? 0));
    // These take in the children that the process has waited for.
    writtenBytes += (io?.write_bytes ?? 0) - (io?.cancelled_write_bytes ?? 0);
  }
  for (const folder of pids.length > 0 ? IN_MEMORY : []) {
    const {
      type,
      blocks = 0,
      bfree = 0,
      bsize = 0,
    } = unlessGone(() => statfsSync(`${root}${folder}/`)) ?? {};
    if (type === TMPFS) memoryBytes += (blocks - bfree) * bsize;
  }
  if (memoryBytes > limits.memoryMb * MB) return "memoryMb";
  return writtenBytes > limits.writtenMb * MB ? "writtenMb" : undefined;
}

function figuresIn(file: string): Record<string, number> {
  const lines = (unlessGone(() => readFileSync(file, "latin1")) ?? "").matchAll(/^(\w+):\s+(\d+)/gm);
  return Object.fromEntries(Array.from(lines, ([, name, value]) => [name, Number(value)]));
}

/** A process can end between any two reads. */
function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
