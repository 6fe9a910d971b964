import { setTimeout as sleep } from "node:timers/promises";
import type { FeedLead } from "#runtime";
import type { Database } from "./database.ts";

const PULSE_MS = 1_000;
/** The server ends the session of a leader that is silent for this long, and the lock goes with it. */
const SILENCE_MS = 4_000;

const TRY_LEAD = `
  select set_config('idle_in_transaction_session_timeout', '${SILENCE_MS}', true)
  where pg_try_advisory_xact_lock(hashtextextended('surety feed', 0))`;

/**
 * The lead is the lock of a transaction that stays open, so it holds behind a pooler too, and a leader that is killed
 * loses it at once. That transaction keeps no snapshot, and so holds up no vacuum.
 */
export async function tryLead(database: Database): Promise<FeedLead | undefined> {
  const connection = await database.connect();
  async function ask(): Promise<boolean> {
    await connection.query("begin");
    if ((await connection.query(TRY_LEAD)).rows.length > 0) return true;
    await connection.query("commit");
    return false;
  }
  const hasWon = await ask().catch((error: unknown) => {
    connection.release(true);
    throw error;
  });
  if (!hasWon) {
    connection.release();
    return undefined;
  }

  const ending = new AbortController();
  async function hold() {
    try {
      for (;;) {
        await sleep(PULSE_MS, undefined, { signal: ending.signal });
        await connection.query("select");
      }
    } catch {
      // Released, or cut off. In the first case a successor needn't wait for the socket to close.
      await connection.query("commit").catch(() => {});
      connection.release(true);
    }
  }
  const lost = hold();
  return {
    lost,
    release() {
      ending.abort();
      return lost;
    },
  };
}
