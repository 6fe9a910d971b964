import { z } from "zod";
import type { Model } from "#contracts";
import { resolveKey } from "./key.ts";
import type { Settings } from "./options.ts";
import { Detail } from "./parse/wire.ts";
import { readBody } from "./transport/body.ts";
import type { Endpoint } from "./transport/client.ts";
import { Watchdog } from "./transport/watchdog.ts";

/** A run's failure waits for the list, which only adds to its message. */
const LIMITS = { timeoutMs: 5_000, idleTimeoutMs: 5_000, stream: false };

const Entries = z.array(z.object({ id: z.string(), shutdown_date: Detail, expiration_date: Detail }));
const List = z.union([z.object({ data: Entries }).transform(({ data }) => data), Entries]);

export function lister(settings: Settings, endpoint: Endpoint, path: string): Model["listModels"] {
  return async (signal) => {
    const watchdog = new Watchdog(LIMITS, signal);
    try {
      const key = await watchdog.guard(resolveKey(settings));
      const { body } = await endpoint.send({ method: "get", path }, key, watchdog);
      const { text } = await readBody(body, watchdog, settings.maxReplyBytes, () => "open");
      return List.parse(JSON.parse(text)).map((entry) => ({
        // Gemini lists `models/NAME`, and is asked for `NAME`.
        id: entry.id.replace(/^models\/(?=gem)/, ""),
        shutdownDate: (entry.shutdown_date ?? entry.expiration_date)?.slice(0, 10),
      }));
    } catch {
      // Many servers have no list, and many keys may not read it.
      return undefined;
    } finally {
      watchdog.dismiss();
    }
  };
}
