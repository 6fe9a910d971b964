import { SuretyError } from "#base";
import { findProgram } from "./find.ts";

/** The value for SURETY_BWRAP, or undefined where there is no bubblewrap: agents without a shell need none. */
export async function findBubblewrap(onLog: (line: string) => void = console.error) {
  if (process.env.SURETY_BWRAP) return process.env.SURETY_BWRAP;
  try {
    return (await findProgram("bwrap", { onLog })).path;
  } catch (error) {
    if (!(error instanceof SuretyError)) throw error;
    onLog(error.message);
    return undefined;
  }
}
