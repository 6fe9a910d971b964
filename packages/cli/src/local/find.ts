import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SuretyError } from "#base";
import { defaultDataDir, findStack, hasDatabase, type StackInfo, startLoneDatabase } from "#stack";
import type { ProjectFlags } from "../flags.ts";
import { askedToEnd } from "../signals.ts";
import { note } from "../terminal.ts";

/** Long enough for another command's stack to start, or to stop. */
const TURN_TIMEOUT_MS = 130_000;

/** Whoever stops `surety dev` may well start it again, and must then find its data folder free. */
const RESTART_TIMEOUT_MS = 60_000;

export const DEV = "surety dev";

export function dataDirOf({ dataDir, dir }: ProjectFlags): string {
  return resolve(dataDir || process.env.SURETY_DATA_DIR || defaultDataDir(dir ?? "."));
}

/** The stack that is up on the data folder, or else what `start` makes of the folder once no other command holds it. */
export async function stackOr<Own>(dataDir: string, start: () => Promise<Own>): Promise<StackInfo | Own> {
  const deadline = Date.now() + TURN_TIMEOUT_MS;
  for (;;) {
    try {
      return (await findStack(dataDir)) ?? (await start());
    } catch (error) {
      const isHeld = error instanceof SuretyError && error.code === "stack_running";
      if (!isHeld || Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

export async function waitForRestart(dataDir: string): Promise<void> {
  if (await findStack(dataDir)) return;
  note(`"${DEV}" has stopped. Unless it is back within a minute, this command starts a stack of its own.`);
  let deadline = Date.now() + RESTART_TIMEOUT_MS;
  // Cancelling the run takes a stack.
  void askedToEnd().then(() => (deadline = 0));
  while (Date.now() < deadline && !(await findStack(dataDir))) await sleep(100);
}

/** The stack that is up, or else its database alone, which the caller must stop. `otherwise` is the remedy for neither. */
export function stackOrDatabase(flags: ProjectFlags, otherwise: string) {
  const dataDir = dataDirOf(flags);
  return stackOr(dataDir, async () => {
    if (hasDatabase(dataDir)) return startLoneDatabase(dataDir, note);
    throw new SuretyError(
      "no_stack",
      `No stack is up for ${resolve(flags.dataDir ?? flags.dir ?? ".")}, and none has kept runs for it. Start one with "surety dev", or ${otherwise}.`,
    );
  });
}
