import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "surety/client";
import { inParallel, timed } from "../timing.mjs";

const REQUEST_MS = 200;
const CONCURRENCY = 5;

const completed = (agentId) =>
  `select count(*) from surety.runs where agent_id = '${agentId}' and head ->> 'outcome' = 'completed'`;
const eventsOf = (type, agentId) =>
  `surety.events join surety.runs on runs.id = run and agent_id = '${agentId}' and type = '${type}'`;
const SERVED_IN = `select max(at) - (select min(at) from ${eventsOf("model.requested", "limited")})
  from ${eventsOf("model.responded", "limited")}`;
const MOST_OVERTAKEN = `select max(served - accepted) from (
  select rank() over (order by at) as served, rank() over (order by created_at) as accepted
  from ${eventsOf("model.requested", "limited")} where workspace_id = 'default') ranks`;

/** Runs of one request each, on a model that takes 200 ms and five requests at once. */
export async function queue(stack, report, sized) {
  const count = sized(1_000);
  await stack.client.workspaces.create("other");
  const { key } = await stack.client.keys.create({
    name: "other",
    scopes: ["submit", "read"],
    workspaceId: "other",
  });
  const other = createClient({ url: stack.url, apiKey: key });
  const runOfOther = (agentId) =>
    timed(async () => other.wait((await other.submit({ request: "read 0", agentId })).runId));
  const submit = (agentId) => stack.client.submit({ request: "read 0", agentId });
  await inParallel(64, sized(640), () => stack.run({ steps: 2 }));

  /** Both are paced alike, so that commits share transactions alike. */
  async function transactionsOf(agentId, work) {
    const before = await stack.transactions();
    await work();
    await stack.until(completed(agentId), count);
    return ((await stack.transactions()) - before) / count;
  }
  const unlimited = await transactionsOf("slow", async () => {
    const pace = () => sleep(REQUEST_MS / CONCURRENCY);
    for (let sent = 0; sent < count; sent++) await Promise.all([submit("slow"), pace()]);
  });
  const limited = await transactionsOf("limited", async () => {
    await inParallel(16, count, () => submit("limited"));
    report("ms for another workspace's run on another model", await runOfOther("plain"));
    report("ms for its run on the same model", await runOfOther("limited"));
  });

  const idealMs = ((count + 1) * REQUEST_MS) / CONCURRENCY;
  report(`time for ${count} requests, against the ideal`, (await stack.ask(SERVED_IN)) / idealMs);
  report("transactions a request, more than without a limit", limited - unlimited);
  report("places that the most overtaken run lost", await stack.ask(MOST_OVERTAKEN));
}

/** The provider answers 503 from before the runs are accepted until a minute after. */
export async function outage(stack, report, sized) {
  const count = sized(1_000);
  const sentSince = (time, until = Date.now()) =>
    stack.ask(
      `select count(*) from ${eventsOf("model.requested", "slow")} where at between ${time} and ${until}`,
    );
  stack.model.send(true);
  const began = Date.now();
  await inParallel(16, count, () => stack.client.submit({ request: "read 0", agentId: "slow" }));
  await sleep(60_000);
  report(`requests that ${count} runs sent during the outage`, await sentSince(began));

  stack.model.send(false);
  await stack.until(completed("slow"), count);
  const answeredAt = await stack.ask(`select min(at) from ${eventsOf("model.responded", "slow")}`);
  report("requests in the second after the first answer", await sentSince(answeredAt, answeredAt + 1_000));
  report("ms from that answer until all had completed", Date.now() - answeredAt);
}
