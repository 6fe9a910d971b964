import { createContext, Script } from "node:vm";
import { SuretyError } from "#base";
import { codeOf } from "#folders";

const MATCH_TIMEOUT_MS = 1000;
const call = new Script("match()");
const slot = createContext();

/** A regex or glob can backtrack for years, and only the VM's watchdog can interrupt one. */
export function matchInTime<Result>(match: () => Result): Result {
  slot.match = match;
  try {
    return call.runInContext(slot, { timeout: MATCH_TIMEOUT_MS });
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new SuretyError("slow_pattern", "A pattern takes too long to match; use one with less repetition.");
  } finally {
    slot.match = undefined;
  }
}
