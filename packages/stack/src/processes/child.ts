import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface Running {
  pid: number;
  /** Resolves when the process has ended, for whatever reason. */
  exited: Promise<Exit>;
  /** Asks the process to end, kills it if it doesn't in time, and waits for it. */
  stop(): Promise<void>;
}

export interface ChildOptions extends SpawnOptions {
  stopSignal: "SIGINT" | "SIGTERM";
  graceMs: number;
}

/** Its input closes when this process ends, however it ends. A frozen child needs CONT to see the signal. */
const WATCHER = 'read _; kill -s "$1" "$2"; kill -s CONT "$2"';

/**
 * Starts a process that can't outlive this one, even if this one is killed.
 * It has its own process group, so that Ctrl-C reaches only us and we choose the order of the shutdown.
 */
export async function spawnChild(
  command: string,
  args: string[],
  { stopSignal, graceMs, ...options }: ChildOptions,
): Promise<Running & { child: ChildProcess }> {
  const child = spawn(command, args, { ...options, detached: true });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];

  const watcher = spawn("/bin/sh", ["-c", WATCHER, "surety-watcher", stopSignal.slice(3), String(pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  const exited = new Promise<Exit>((resolve) => {
    child.once("exit", (code, signal) => {
      watcher.kill("SIGKILL");
      resolve({ code, signal });
    });
  });

  async function stop(): Promise<void> {
    child.kill(stopSignal);
    child.kill("SIGCONT");
    const overdue = setTimeout(() => child.kill("SIGKILL"), graceMs);
    await exited;
    clearTimeout(overdue);
  }
  return { child, pid, exited, stop };
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
