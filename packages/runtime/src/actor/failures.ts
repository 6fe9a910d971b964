import { brief, messageOf, SuretyError } from "#base";
import { event, NewerEventError, type RunKey } from "#contracts";
import { keyOf, UnavailableError } from "../ports/index.ts";
import { NOTHING } from "./decision.ts";
import type { Runtime } from "./runtime.ts";

const MAX_FAILURES = 5;

/**
 * A handler threw. The sweep offers the work again, so one failure needs no more than a line in the log.
 * A run that keeps failing is stopped, and if even that can't be done, it is set aside for an operator.
 */
export async function handleFailure(
  runtime: Runtime,
  key: RunKey,
  work: string,
  error: unknown,
): Promise<void> {
  const { store, runs } = runtime;
  const logger = runtime.logger.child({ ...keyOf(key), work });
  if (error instanceof UnavailableError) return logger.warn(error.message);
  if (error instanceof NewerEventError) return logger.error(error.message);
  if (error instanceof SuretyError && error.code === "unknown_run") return logger.warn(error.message);

  logger.error({ err: error }, "a handler failed");
  try {
    if ((await store.log.recordFailure(key)) < MAX_FAILURES) return;
    const detail = `Surety failed ${MAX_FAILURES} times on ${work}: ${brief(messageOf(error), 500)}`;
    // Without the last round of checks, or a reconciliation, the stop needs nothing that could fail again.
    const stop = { events: [event("run.stopping", { reason: "internal_error", detail })] };
    const change = runs.change(key, (run) =>
      run.result || run.stopping?.reason === "internal_error" ? NOTHING : stop,
    );
    if ((await change.catch(() => undefined))?.decision === stop) return;
    await store.log.setAside(key, detail);
    logger.error("the run is set aside");
  } catch (err) {
    logger.warn({ err }, "could not record the failure");
  }
}
