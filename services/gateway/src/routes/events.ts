import { parseUserData, SuretyError } from "#base";
import { EventsQuery, MAX_PAGE } from "#contracts";
import type { Caller } from "../callers/callers.ts";
import { current } from "../current.ts";
import { pageOf, route, runOf } from "../http/route.ts";
import { Follower, type Message } from "../watch/follow.ts";
import { dataLine, EVENT_STREAM, EVENT_STREAM_HEADERS, eventStream } from "../watch/sse.ts";
import { messagesFor } from "../watch/user-facing.ts";
import { rowOf } from "../watch/view.ts";
import { AnyEvent, EventPage } from "./event-schemas.ts";

function encode(message: Message): string {
  const id = "seq" in message ? `id: ${message.seq}\n` : "";
  return `${id}event: ${message.type}\n${dataLine(message)}`;
}

async function* textsFor(caller: Caller, batches: AsyncIterable<Message[]>) {
  for await (const batch of batches) yield messagesFor(caller, batch).map(encode).join("");
}

export const eventRoutes = [
  route({
    name: "readEvents",
    summary: "Read a run's events as a page, or follow them with Accept: text/event-stream",
    method: "get",
    path: "/v1/runs/{runId}/events",
    access: ["read"],
    tokens: ["run", "conversation"],
    query: EventsQuery,
    replies: {
      200: {
        description: "The events after `after`, or after `Last-Event-ID`.",
        json: EventPage,
        other: EVENT_STREAM,
      },
      204: { description: "For a stream: the run has ended and nothing follows, so don't reconnect." },
    },
    async handle({ http, runtime, watches, caller, params, query }) {
      const run = runOf(caller, params);
      if (http.req.method !== "GET" || !http.req.header("accept")?.toLowerCase().includes(EVENT_STREAM)) {
        const { items, last } = await pageOf(query.limit ?? MAX_PAGE, (limit) =>
          runtime.store.log.read(run, { after: query.after, limit }),
        );
        if (items.length === 0) await rowOf(runtime, run);
        return http.json({ events: messagesFor(caller, items.map(current)), next: last?.seq });
      }

      // EventSource reconnects to its first URL, so the header is the newer of the two cursors.
      const header = { after: http.req.header("last-event-id") || undefined };
      const after = parseUserData(EventsQuery, header, "Last-Event-ID").after ?? query.after ?? 0;
      const watch = watches.open(caller, run, http.req.raw.signal);
      try {
        const follower = new Follower(runtime, watch);
        const row = await rowOf(runtime, run);
        if (after > row.seq && row.status !== "finished") {
          throw new SuretyError(
            "invalid_input",
            `Run ${run.runId} has only ${row.seq} events, so none follows ${after}.`,
          );
        }
        if (after < row.seq || row.status !== "finished") {
          const source = {
            opening: "retry: 1000\n\n",
            texts: textsFor(caller, follower.batches(row, after)),
          };
          return http.body(eventStream(runtime, caller, watch, source), 200, EVENT_STREAM_HEADERS);
        }
      } catch (error) {
        watch.close();
        throw error;
      }
      watch.close();
      return http.body(null, 204);
    },
  }),

  route({
    name: "getEvent",
    summary: "Get one event, such as the one that a `dataref` in the feed names",
    method: "get",
    path: "/v1/runs/{runId}/events/{seq}",
    access: ["read"],
    replies: { 200: { description: "The event.", json: AnyEvent } },
    async handle({ http, runtime, caller, params }) {
      const run = runOf(caller, params);
      const [event] = await runtime.store.log.read(run, { after: Number(params.seq) - 1, limit: 1 });
      if (event) return http.json(current(event));
      const { seq } = await rowOf(runtime, run);
      throw new SuretyError("not_found", `Run ${run.runId} has only ${seq} events.`);
    },
  }),
];
