import type { EventPage } from "#contracts";
import { type FollowOptions, follow } from "./follow.ts";
import { path, type Transport } from "./transport.ts";

const WAIT_SECONDS = 25;

/** The ways to read a run. A key and a browser token both have them, and see different amounts. */
export function reading<View extends { result?: unknown }, Event extends { seq: number; type: string }>(
  transport: Transport,
) {
  const view = (runId: string, wait?: number, signal?: AbortSignal, retryMs?: number) =>
    transport.json<View>({
      path: path`runs/${runId}`,
      query: { wait },
      timeoutMs: ((wait ?? 0) + 30) * 1000,
      signal,
      retryMs,
    });

  return {
    /** The run's status, and its result if it has ended. With `waitSeconds`, it waits that long for the end. */
    get: (runId: string, options: { waitSeconds?: number; signal?: AbortSignal } = {}) =>
      view(runId, options.waitSeconds, options.signal),

    /** The run's result, however long that takes. */
    async wait(
      runId: string,
      { signal }: { signal?: AbortSignal } = {},
    ): Promise<NonNullable<View["result"]>> {
      // The first poll is short, so that a wrong URL fails soon and only a gateway that was there is waited for.
      let { result } = await view(runId, 1, signal);
      while (!result) ({ result } = await view(runId, WAIT_SECONDS, signal, transport.reconnectMs));
      return result;
    },

    /** Every event so far. */
    async events(runId: string, { after = 0, signal }: FollowOptions = {}): Promise<Event[]> {
      const events: Event[] = [];
      for (let next: number | undefined = after; next !== undefined; ) {
        const call = { path: path`runs/${runId}/events`, query: { after: next }, signal };
        const page: EventPage<Event> = await transport.json(call);
        events.push(...page.events);
        next = page.next;
      }
      return events;
    },

    /** Every event as it happens, with the model's text between them, until the run has ended. */
    follow: (runId: string, options?: FollowOptions) => follow<Event>(transport, runId, options),
  };
}

export function download(transport: Transport, sha256: string): Promise<Uint8Array> {
  return transport.read(
    { path: path`artifacts/${sha256}` },
    async (response) => new Uint8Array(await response.arrayBuffer()),
  );
}
