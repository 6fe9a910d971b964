import type { Logger } from "pino";
import { surviveAllStrays } from "#runtime";

/** For a service's own process. An error that belongs to no call must not end every call in flight. */
export function surviveStrays(logger: Logger): void {
  // To log that the log can't be written would never end.
  let logError: unknown;
  process.stdout.prependListener("error", (error) => (logError = error));
  surviveAllStrays((err) => {
    if (!logError || err !== logError)
      logger.error({ err }, "An error was thrown outside any call, and nothing caught it");
  });
}
