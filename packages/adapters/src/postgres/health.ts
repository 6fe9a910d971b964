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

  /** False for silence. A reply to any query will do, since under load the probe may wait for a connection. */
  function isAnswered(probe: Promise<unknown>): Promise<boolean> {
    const { repliedAt } = vitals;
    return new Promise((resolve, reject) => {
      const cancel = afterAwake(systemClock, PROBE_MS, () => resolve(vitals.repliedAt !== repliedAt));
      probe.then(() => resolve(true), reject).finally(cancel);
    });
  }

  return {
    async isSilent() {
      if (Date.now() - vitals.repliedAt < QUIET_MS) return false;
      // An error is an answer too, and the request's own query will get it.
      asking ??= isAnswered(direct({ text: "select" }).catch(() => {})).finally(() => (asking = undefined));
      return !(await asking);
    },

    async ping() {
      const probe = vitals.isDiskFull
        ? direct({ text: NEEDS_ROOM }).then(() => (vitals.isDiskFull = false))
        : direct({ text: "select" });
      if (!(await isAnswered(probe))) throw silentStore();
    },
  };
}
