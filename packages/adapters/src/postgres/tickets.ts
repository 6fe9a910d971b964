import { WHOLE_FOLDER } from "#base";
import type { StoredEvent } from "#contracts";
import { sql } from "#kysely";
import type { Append, Log } from "#runtime";
import { isItsTurn } from "#state";
import { FOLDER, locksRequestedIn, type TicketChange, ticketChangeOf } from "../store/tickets.ts";
import { type Db, lockName } from "./database.ts";

export function postgresTickets(db: Db): Pick<Log, "queue" | "scopesBeside"> {
  return {
    async queue(workspaceId, resource) {
      const rows = await db
        .selectFrom("tickets")
        .select(["runId", "lock", "acquiredAt"])
        .where((is) => is.and({ workspaceId, resource }))
        .where("releasedAt", "is", null)
        .orderBy("queuedAt")
        .orderBy("acquiredAt")
        .execute();
      return rows.map(({ runId, lock, acquiredAt }) => ({
        workspaceId,
        runId,
        ...lock,
        held: acquiredAt !== null,
      }));
    },

    async scopesBeside({ workspaceId, runId }) {
      const held = db
        .selectFrom("tickets")
        .where((is) => is.and({ workspaceId, resource: FOLDER }))
        .where("acquiredAt", "is not", null);
      const own = held.select("acquiredAt").where("runId", "=", runId).orderBy("acquiredAt").limit(1);
      const rows = await held
        .select(["lock", "releasedAt"])
        .where("runId", "<>", runId)
        .where((is) => is.exists(own))
        .where((is) => is("releasedAt", "is", null).or("releasedAt", ">", own))
        .orderBy("queuedAt")
        .execute();
      return rows.map(({ lock, releasedAt }) => ({
        scope: lock.scope ?? WHOLE_FOLDER,
        released: releasedAt !== null,
      }));
    },
  };
}

/**
 * A queue stays locked from before a ticket takes its place until the commit, so the order of places is the
 * order of commits, and no ticket can appear ahead of one that a reader has seen.
 */
export async function changeTickets(transaction: Db, appends: Append[]): Promise<void> {
  const changes = appends.flatMap(({ events }) =>
    events.flatMap((event) => {
      const step = ticketChangeOf(event);
      return step ? [{ event, step }] : [];
    }),
  );
  const queues = locksRequestedIn(appends).map(
    ({ workspaceId, lock }) => `queue ${workspaceId} ${lock.resource}`,
  );
  for (const queue of new Set(queues.sort())) await lockName(transaction, queue);
  for (const { event, step } of changes) await apply(transaction, event, step);
}

/** After `changeTickets`, whose locks keep each new ticket the last of its queue. */
export async function mustWait(transaction: Db, appends: Append[]): Promise<boolean> {
  for (const { workspaceId, lock } of locksRequestedIn(appends)) {
    const queue = await postgresTickets(transaction).queue(workspaceId, lock.resource);
    if (!isItsTurn(queue, queue.length - 1)) return true;
  }
  return false;
}

async function apply(
  transaction: Db,
  { workspaceId, runId, seq }: StoredEvent,
  step: TicketChange,
): Promise<void> {
  if (step.change === "request") {
    const { id: lockId, resource } = step.lock;
    // Behind the last in line, even if the server's clock was set back.
    const queuedAt = sql<Date>`(
      select greatest(clock_timestamp(), max(queued_at) + interval '1 microsecond') from tickets
      where workspace_id = ${workspaceId} and resource = ${resource} and released_at is null)`;
    const lock = JSON.stringify(step.lock);
    await transaction
      .insertInto("tickets")
      .values({ workspaceId, runId, seq, lockId, resource, lock, queuedAt })
      .execute();
    return;
  }
  const column = step.change === "acquire" ? "acquiredAt" : "releasedAt";
  await transaction
    .updateTable("tickets")
    .set(column, sql<Date>`coalesce(${sql.ref(column)}, clock_timestamp())`)
    .where((is) => is.and({ workspaceId, runId, lockId: step.id }))
    .where("releasedAt", "is", null)
    .execute();
}
