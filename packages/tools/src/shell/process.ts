import { spawn } from "node:child_process";
import { once } from "node:events";
import { Capture } from "./capture.ts";
import type { Limit } from "./limits.ts";

export const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
/** How long a process that left the group may hold the pipes. None can, in the sandbox. */
const DRAIN_MS = 250;

const WATCH_MS = 100;

/** `watch` is asked again and again, with what the program has written to descriptor 3. */
export type Bounds = {
  timeoutMs: number;
  signal?: AbortSignal;
  watch?: (status: string) => Limit | undefined;
};

export type Launch = { program: string; args: string[]; cwd: string; env: Record<string, string> };

export type Ending = {
  exitCode: number | null;
  signal?: string;
  stoppedBy?: "timeout" | "abort" | "flood" | Limit;
  stdout: string;
  stderr: string;
  /** What the program wrote to descriptor 3. */
  status: string;
};

/** Runs a program with no input, in a process group of its own that ends with it. */
export async function runProcess(
  { program, args, cwd, env }: Launch,
  { timeoutMs, signal, watch }: Bounds,
): Promise<Ending> {
  signal?.throwIfAborted();
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe", "pipe"] });
  let stoppedBy: Ending["stoppedBy"];
  const stop = (reason: Ending["stoppedBy"]) => {
    if (stoppedBy || child.exitCode !== null || child.signalCode !== null) return;
    stoppedBy = reason;
    killGroup(child.pid);
  };
  const capture = (descriptor: number) => {
    const output = new Capture();
    child.stdio[descriptor]?.on("data", (chunk: Buffer) => {
      output.add(chunk);
      if (output.bytes > MAX_OUTPUT_BYTES) stop("flood");
    });
    return output;
  };
  const [stdout, stderr, status] = [capture(1), capture(2), capture(3)];

  const look = () => {
    const limit = watch?.(status.text());
    if (limit) stop(limit);
  };
  const watching = watch && setInterval(look, WATCH_MS);
  const abort = () => stop("abort");
  signal?.addEventListener("abort", abort);
  let timer = setTimeout(stop, timeoutMs, "timeout");
  child.once("exit", () => {
    killGroup(child.pid);
    clearTimeout(timer);
    // setImmediate lets output that is already in the pipes be read first, however late the timer fires.
    timer = setTimeout(() => setImmediate(() => child.stdio.forEach((pipe) => pipe?.destroy())), DRAIN_MS);
  });
  try {
    await once(child, "close");
  } finally {
    clearTimeout(timer);
    clearInterval(watching);
    signal?.removeEventListener("abort", abort);
  }
  return {
    exitCode: child.exitCode,
    signal: child.signalCode ?? undefined,
    stoppedBy,
    stdout: stdout.text(),
    stderr: stderr.text(),
    status: status.text(),
  };
}

function killGroup(pid: number | undefined) {
  try {
    if (pid !== undefined) process.kill(-pid, "SIGKILL");
  } catch {
    // The group is already gone.
  }
}
