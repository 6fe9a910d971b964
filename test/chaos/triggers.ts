import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import { WebhookEvent } from "../../packages/contracts/src/index.ts";
import { isOwed } from "../../packages/testing/src/simulator/webhooks.ts";

const PERIOD_MS = 5_000;
/** A delivery that died with its gateway is due again after 15 s. */
const TIME_TO_DELIVER_MS = 90_000;

/** A schedule that ticks through all the faults, and a webhook that must hear of every run. */
export async function startTriggers({ client, receiver }) {
  const { secret } = await client.webhooks.create({ url: receiver.url, events: WebhookEvent.options });
  const plan = { tasks: [{ id: "send", kind: "tool", tool: "send", arguments: {} }] };
  const input = { agentId: "clerk", userId: "schedule", request: "Follow the plan.", plan };
  await client.schedules.put("report", { cron: `*/${PERIOD_MS / 1000} * * * * *`, overlap: "allow", input });

  const [heard, problems] = [new Set(), []];
  receiver.answer = ({ body, headers }) => {
    try {
      heard.add(new Webhook(secret).verify(body, headers).id);
    } catch (error) {
      problems.push(`Unverified delivery: ${String(error)}`);
    }
    return 200;
  };

  return {
    /** Call it once the faults are mended. It waits for one more tick, and gives the ids of the schedule's runs. */
    async stop() {
      const since = Date.now();
      const hasTicked = async () => {
        const { lastTick } = await client.schedules.get("report");
        return lastTick?.outcome === "started" && lastTick.at > since;
      };
      if (!(await within(6 * PERIOD_MS, hasTicked))) problems.push("The schedule has stopped ticking.");
      await client.schedules.pause("report");
      await within(
        PERIOD_MS,
        async () => (await client.schedules.get("report")).lastTick.outcome !== "starting",
      );

      const { runs } = await client.list({ userId: "schedule", limit: 1000 });
      // Each run has a tick of its own, later than the last one's. It may start late, but never early.
      const times = runs.map(({ runId, createdAt }) => ({ tick: tickOf(runId), createdAt })).reverse();
      for (const [index, { tick, createdAt }] of times.entries()) {
        if (tick % PERIOD_MS !== 0 || tick > createdAt || tick <= times[index - 1]?.tick)
          problems.push(`Doubled tick: ${JSON.stringify(times.slice(Math.max(0, index - 1), index + 1))}`);
      }
      return runs.map(({ runId }) => runId);
    },

    async audit(histories) {
      const owed = histories.flatMap((history) => history.filter((event) => isOwed(event, history[0])));
      const missing = () => owed.filter(({ id }) => !heard.has(id));
      await within(TIME_TO_DELIVER_MS, () => missing().length === 0);
      return [...problems, ...missing().map(({ runId, seq }) => `Lost delivery: event ${seq} of ${runId}.`)];
    },
  };
}

const tickOf = (runId) => Date.parse(runId.replace(/^report-(....)(..)(..T..)(..)/, "$1-$2-$3:$4:"));

async function within(ms, holds) {
  for (const end = Date.now() + ms; Date.now() < end; await sleep(250)) if (await holds()) return true;
  return false;
}
