import { messageOf } from "#base";
import type { Lock, RunKey, StoredEvent } from "#contracts";
import { sql } from "#kysely";
import type { Log, Snapshot } from "#runtime";
import type { Head } from "#state";
import { ticketChangeOf } from "../store/tickets.ts";
import type { Db } from "./database.ts";
import { headColumns } from "./head-columns.ts";
import { reindexRun } from "./search.ts";

export type HeadOf = (events: StoredEvent[]) => { head: Head; snapshot?: Snapshot };
/** A run in `failed` is left as it was. */
export type RebuildReport = { runs: number; failed: (RunKey & { error: string })[] };

const RUNS_AT_ONCE = 500;
const TRIES = 5;

type Run = RunKey & { id: string };

/** Derives every run's head, tickets, search terms and snapshot again. It goes run by run, so services can go on working. */
export async function rebuild(db: Db, read: Log["read"], headOf: HeadOf): Promise<RebuildReport> {
  async function failureOf(run: Run): Promise<string | undefined> {
    for (let tries = 0; tries < TRIES; tries++) {
      const events = await read(run);
      const last = events.at(-1);
      if (!last) return undefined;
      let derived: ReturnType<HeadOf>;
      try {
        derived = headOf(events);
      } catch (error) {
        return messageOf(error);
      }
      const stored = await db.transaction().execute(async (transaction) => {
        if (!(await replaceHead(transaction, run, last, derived))) return false;
        await restoreTickets(transaction, run, events);
        await reindexRun(transaction, run.id);
        return true;
      });
      if (stored) return undefined;
    }
    return "The run kept moving. Rebuild again when it is quiet.";
  }

  const report: RebuildReport = { runs: 0, failed: [] };
  for (let after = "0"; ; ) {
    const runs = db.selectFrom("runs").select(["id", "workspaceId", "runId"]).where("id", ">", after);
    const page = await runs.orderBy("id").limit(RUNS_AT_ONCE).execute();
    if (page.length === 0) return report;
    for (const run of page) {
      const error = await failureOf(run);
      if (error === undefined) report.runs++;
      else report.failed.push({ workspaceId: run.workspaceId, runId: run.runId, error });
      after = run.id;
    }
  }
}

/** False if the run has events beyond `last`. */
async function replaceHead(
  transaction: Db,
  { id }: Run,
  last: StoredEvent,
  { head, snapshot }: ReturnType<HeadOf>,
) {
  await transaction.selectFrom("runs").select("id").where("id", "=", id).forNoKeyUpdate().execute();
  const replaced = await transaction
    .updateTable("runs")
    .set({ ...headColumns(head, last.at), seq: last.seq, failures: 0, setAside: sql`null` })
    .set("createdAt", sql`(select at from events where run = runs.id and seq = 1)`)
    .where("id", "=", id)
    .where(sql<boolean>`not exists (select from events where run = runs.id and seq > ${last.seq})`)
    .executeTakeFirstOrThrow();
  if (replaced.numUpdatedRows === 0n) return false;
  await transaction.deleteFrom("snapshots").where("run", "=", id).execute();
  if (snapshot) {
    await transaction
      .insertInto("snapshots")
      .values({ ...snapshot, run: id, state: JSON.stringify(snapshot.state) })
      .onConflict((savedMeanwhile) => savedMeanwhile.doNothing())
      .execute();
  }
  return true;
}

type LoggedTicket = { seq: number; lock: Lock; queuedAt: Date; acquiredAt?: Date; releasedAt?: Date };

function ticketsOf(events: StoredEvent[]): LoggedTicket[] {
  const tickets: LoggedTicket[] = [];
  for (const event of events) {
    const step = ticketChangeOf(event);
    if (step?.change === "request") {
      tickets.push({ seq: event.seq, lock: step.lock, queuedAt: new Date(event.at) });
    } else if (step) {
      for (const ticket of tickets) {
        if (ticket.releasedAt || (step.id ?? ticket.lock.id) !== ticket.lock.id) continue;
        ticket[step.change === "acquire" ? "acquiredAt" : "releasedAt"] ??= new Date(event.at);
      }
    }
  }
  return tickets;
}

/**
 * The log doesn't say in which order different runs committed. So a ticket that is still there keeps its times, and a
 * lost one takes its events'. A lost holder goes to the front, where no waiter can take its turn by a skewed clock.
 */
async function restoreTickets(
  transaction: Db,
  { workspaceId, runId }: RunKey,
  events: StoredEvent[],
): Promise<void> {
  const stored = await transaction
    .deleteFrom("tickets")
    .where((is) => is.and({ workspaceId, runId }))
    // As text, because a Date would drop the microseconds that order a queue.
    .returning(["seq", sql<Times>`json_build_array(queued_at, acquired_at, released_at)`.as("times")])
    .execute();
  const timesOf = new Map(stored.map(({ seq, times }) => [seq, times]));
  for (const { seq, lock, queuedAt, acquiredAt, releasedAt } of ticketsOf(events)) {
    const [queued, acquired, released] = timesOf.get(seq) ?? [];
    const row = {
      queuedAt: sql<Date>`${queued ?? (acquiredAt && !releasedAt ? new Date(0) : queuedAt)}`,
      acquiredAt: acquiredAt && sql<Date>`${acquired ?? acquiredAt}`,
      releasedAt: releasedAt && sql<Date>`${released ?? releasedAt}`,
    };
    await transaction
      .insertInto("tickets")
      .values({
        workspaceId,
        runId,
        seq,
        lockId: lock.id,
        resource: lock.resource,
        lock: JSON.stringify(lock),
        ...row,
      })
      .execute();
  }
}

type Times = (string | null)[];
