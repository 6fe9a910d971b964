import { SuretyError } from "#base";
import { type Erased, MAX_PAGE, type Rejection } from "#contracts";
import { keyOf, type RunRow, type Runtime, sleep } from "#runtime";
import { cancel } from "../commands/operate.ts";
import { namesUser } from "../ingress/envelope.ts";
import type { GatewaySettings } from "../settings.ts";

/** Within what a proxy usually allows a request. */
const WAIT_MS = 25_000;
const POLL_MS = 100;

type User = { workspaceId: string; userId: string };

/** Every step can be repeated, so an erasure that was cut short is finished by the next. */
export async function eraseUser(
  runtime: Runtime,
  { nats, feed }: GatewaySettings,
  user: User,
  by: string,
): Promise<Erased> {
  const { store, clock, logger } = runtime;
  const { workspaceId, userId } = user;
  if (!store.purge) {
    throw new SuretyError(
      "not_durable",
      "A runner in memory can't erase a user. Close it, which forgets everything, or give it a database.",
    );
  }

  const until = clock.now() + WAIT_MS;
  async function waitWhile(isPending: () => Promise<boolean>, what: string) {
    while (await isPending()) {
      if (clock.now() > until) throw cutShort(what);
      await sleep(clock, POLL_MS);
    }
  }

  const erased = { runs: 0, memories: 0, schedules: 0 };
  // A turn or a tick may start another run until the first purge has taken the user's tokens and schedules.
  for (;;) {
    const rows = await runsOf(runtime, user);
    const unfinished = rows.filter(({ status }) => status !== "finished").map(keyOf);
    for (const run of unfinished) await runtime.runs.change(run, (now) => cancel(now, { by }));

    // Before the purge, after which nothing tells whose run a refused signal was for.
    const runIds = new Set(rows.map(({ runId }) => runId));
    function isHers(json: string): boolean {
      const { runId = "", original } = JSON.parse(json) as Rejection;
      return runIds.has(runId) || namesUser(original, userId);
    }
    await nats?.eraseRejections(workspaceId, isHers).catch((err: unknown) => {
      logger.warn({ err, workspaceId }, "Could not erase a user's rejections in NATS");
      throw cutShort("NATS could not be cleared");
    });

    const counts = await store.purge(user);
    erased.runs += counts.runs;
    erased.memories += counts.memories;
    erased.schedules += counts.schedules ?? 0;
    if ((await store.log.list({ ...user, limit: 1 })).length === 0) break;

    await waitWhile(async () => {
      for (const run of unfinished)
        if (((await store.log.row(run))?.status ?? "finished") !== "finished") return true;
      return clock.now() > until;
    }, "Some of the user's runs are cancelled and have not ended");
  }

  if (nats && feed) {
    const isOnFeed = async () => (await feed.leftovers(1, workspaceId)).length > 0;
    await waitWhile(isOnFeed, "NATS still holds events of purged runs");
  }
  return erased;
}

const cutShort = (cause: string) =>
  new SuretyError("erasure_unfinished", `${cause}, so the user is not yet erased. Repeat this shortly.`);

async function runsOf(
  { store }: Runtime,
  user: User,
): Promise<Pick<RunRow, "workspaceId" | "runId" | "status">[]> {
  const runs = [];
  for (let after: string | undefined; ; ) {
    const page = await store.log.list({ ...user, after, limit: MAX_PAGE });
    runs.push(...page.map((row) => ({ ...keyOf(row), status: row.status })));
    if (page.length < MAX_PAGE) return runs;
    after = page.at(-1)?.runId;
  }
}
