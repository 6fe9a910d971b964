import { afterAwake, silentStore, systemClock } from "#runtime";
import type { Database, Vitals } from "./database.ts";

/** Together under two seconds, after which a caller should know why it waits. */
const QUIET_MS = 500;
const PROBE_MS = 1_000;

/** A small write may still find room in a page. This needs a new file. */
const NEEDS_ROOM = "create temporary table room on commit drop as select generate_series(1, 10000)";

export type Health = {
  /** Whether Postgres has stopped answering anything, as when it is frozen or packets are dropped. */
  isSilent: () => Promise<boolean>;
  /** Rejects with UnavailableError if it can't take a commit now. */
  ping: () => Promise<void>;
};

export function postgresHealth({ direct }: Database, vitals: Vitals): Health {
  let asking: Promise<boolean> | undefined;

  /** A reply to any query will do, since under load the probe itself may wait for a connection. */
  function ask(): Promise<boolean> {
    const { repliedAt } = vitals;
    return new Promise((resolve) => {
      const cancel = afterAwake(systemClock, PROBE_MS, () => resolve(vitals.repliedAt === repliedAt));
      void Promise.allSettled([direct({ text: "select" })]).then(() => {
        cancel();
        resolve(false);
      });
    });
  }

  async function isSilent(): Promise<boolean> {
    if (Date.now() - vitals.repliedAt < QUIET_MS) return false;
    return (asking ??= ask().finally(() => (asking = undefined)));
  }

  return {
    isSilent,
    async ping() {
      if (await isSilent()) throw silentStore();
      const { isDiskFull } = vitals;
      await direct({ text: isDiskFull ? NEEDS_ROOM : "select" });
      if (isDiskFull) vitals.isDiskFull = false;
    },
  };
}
