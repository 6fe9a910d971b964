import type { StoredEvent } from "#contracts";
import type { Append } from "#runtime";

/** An append's first and last events. One that is empty, or would leave a gap in the run, is a bug. */
export function endsOf({ runId, events }: Append): { first: StoredEvent; last: StoredEvent } {
  const [first] = events;
  const last = events.at(-1);
  if (!first || !last || events.some((event, index) => event.seq !== first.seq + index)) {
    throw new Error(`An append to run ${runId} needs one or more events, numbered in a row.`);
  }
  return { first, last };
}

/** Each of the append's notices, with its event's id and time. */
export function noticedEvents({ events, notices = [] }: Append) {
  return notices.flatMap(({ seq, event }) =>
    events.filter((stored) => stored.seq === seq).map(({ id, at }) => ({ id, event, seq, createdAt: at })),
  );
}
