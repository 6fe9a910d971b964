import { messageOf } from "#base";
import { UnavailableError } from "#runtime";
import type { Database, DatabaseOptions } from "../database.ts";
import type { Entry } from "./entry.ts";
import { appendStatement } from "./statement.ts";

/** While one group waits for the disk, the next can be parsed. More would only make the groups smaller. */
export const GROUPS_IN_FLIGHT = 2;
/** A statement costs as much as ten entries, so a smaller group waits for the one in flight and grows meanwhile. */
const LEAST_TO_OVERLAP = 32;
const MAX_ENTRIES = 128;
const MAX_BYTES = 1024 * 1024;

type Waiting = { entry: Entry; resolve: (stored: boolean) => void; reject: (error: unknown) => void };

/**
 * Stores entries that arrive together with one statement and one flush to disk. False means that an entry was not
 * stored, for a reason that may be its own or a neighbour's.
 */
export function groupWriter(
  database: Database,
  logger: DatabaseOptions["logger"],
): (entry: Entry) => Promise<boolean> {
  let waiting: Waiting[] = [];
  let inFlight = 0;

  function takeGroup(): Waiting[] {
    const group = new Map<string, Waiting>();
    let bytes = 0;
    waiting = waiting.filter((next) => {
      const isFull = group.size >= MAX_ENTRIES || (group.size > 0 && bytes + next.entry.bytes > MAX_BYTES);
      if (isFull || group.has(next.entry.key)) return true;
      group.set(next.entry.key, next);
      bytes += next.entry.bytes;
      return false;
    });
    return [...group.values()];
  }

  async function write(group: Waiting[]): Promise<void> {
    try {
      const entries = group.map(({ entry }) => entry);
      const rows = await database.direct<{ key: string }>(appendStatement(entries, "group"));
      const stored = new Set(rows.map(({ key }) => key));
      for (const { entry, resolve } of group) resolve(stored.has(entry.key));
    } catch (error) {
      if (error instanceof UnavailableError) {
        // Fail the queued entries too, or each group would wait for a timeout of its own.
        for (const { reject } of [...group, ...waiting.splice(0)]) reject(error);
      } else {
        // Only the message is logged, because the error's detail can quote a row.
        logger?.warn(
          { commits: group.length, cause: messageOf(error) },
          "A group of commits failed, so each is tried alone",
        );
        for (const { resolve } of group) resolve(false);
      }
    }
  }

  function flush(): void {
    while (inFlight < GROUPS_IN_FLIGHT && waiting.length >= (inFlight > 0 ? LEAST_TO_OVERLAP : 1)) {
      inFlight++;
      void write(takeGroup()).then(() => {
        inFlight--;
        if (waiting.length > 0) setImmediate(flush);
      });
    }
  }

  return (entry) =>
    new Promise((resolve, reject) => {
      const count = waiting.push({ entry, resolve, reject });
      if (count === 1 || count === LEAST_TO_OVERLAP) setImmediate(flush);
    });
}
