import { expect, it } from "vitest";
import { sessionOn } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { treeOf } from "../../packages/audit/src/index.ts";
import { createClient } from "../../packages/client/src/index.ts";
import { SERVICES } from "../../packages/contracts/src/index.ts";
import { checkTree } from "../../packages/state/src/index.ts";
import { WAITING_ORDER } from "../chaos/waits.ts";
import { ORDERS } from "../chaos/workload.ts";
import { auditRun, exportLines } from "../support/audit.ts";
import { startFleet } from "./fleet.ts";

const REFUSES_TO_START = /from a newer Surety.* Upgrade this one\./;
/** The first release has no waits, and its config no repository. */
const INPUTS = ORDERS.filter(
  (order) => !order.cancelInMs && !order.input.source && order !== WAITING_ORDER,
).map(({ input }) => input);

async function serveAll(fleet, release) {
  const services = await Promise.all(SERVICES.map((name) => fleet.serve(release, name)));
  const connection = { url: services[0].url, apiKey: "key" };
  return { connection, stop: () => Promise.all(services.map((service) => service.stop())) };
}

/** Submits each input three times. Those of the first come to wait for an approval. */
async function submit(client, name) {
  const inputs = [...INPUTS, ...INPUTS, ...INPUTS].map((input, index) => ({
    ...input,
    runId: `${name}-${index}`,
  }));
  await Promise.all(inputs.map((input) => client.submit(input)));
  return inputs.map(({ runId }) => runId);
}

const untilAsked = (client) => expect.poll(() => client.approvals(), { timeout: 120_000 }).toHaveLength(3);

async function complete(client, runIds) {
  await untilAsked(client);
  for (const { id } of await client.approvals()) await client.decide(id, { decision: "approve" });
  for (const runId of runIds) expect(await client.wait(runId), runId).toMatchObject({ outcome: "completed" });
}

const finish = (fleet) => fleet.surety("new", ["migrate", "--finish"]).ended;

it("upgrades beside the first release, goes back, upgrades again, and then keeps that release out", async () => {
  const fleet = await startFleet();
  const query = await sessionOn(fleet.databaseUrl);
  const oldClient = (await fleet.oldModule("client")).createClient;
  const workerIds = async () => (await query("select id from workers")).map(({ id }) => id);

  // A mixed fleet, with each release's client on the other's gateway.
  let old = await serveAll(fleet, "old");
  const oldWorkers = await workerIds();
  const before = await submit(oldClient(old.connection), "before");
  let fresh = await serveAll(fleet, "new");
  await complete(oldClient(fresh.connection), before);
  const mixed = await submit(oldClient(fresh.connection), "mixed");
  await complete(createClient(old.connection), mixed);
  const histories = await Promise.all(mixed.map((runId) => createClient(fresh.connection).events(runId)));
  const releasesOf = (events) =>
    new Set(events.flatMap(({ data }) => (data.worker ? oldWorkers.includes(data.worker) : [])));
  expect(histories.some((events) => releasesOf(events).size === 2)).toBe(true);
  expect(await finish(fleet)).toMatchObject({ code: 2, stderr: expect.stringContaining("An older Surety") });

  // Going back: what only the new release has touched, waiting or at work, is ended by the old one alone.
  await old.stop();
  const waiting = await submit(createClient(fresh.connection), "waiting");
  await untilAsked(createClient(fresh.connection));
  const busy = await createClient(fresh.connection).submit({ ...INPUTS[2], runId: "busy" });
  await fresh.stop();
  old = await serveAll(fleet, "old");
  await complete(oldClient(old.connection), [...waiting, busy.runId]);
  const oldAudit = await fleet.oldModule("audit");
  for (const runId of [...mixed, ...waiting]) {
    const lines = await exportLines(createClient(old.connection), runId);
    expect((await oldAudit.verify(await oldAudit.readExport(lines, runId))).problems).toEqual([]);
  }

  // Forward again, and the format is raised under runs that the old release began.
  const spanning = await submit(oldClient(old.connection), "spanning");
  fresh = await serveAll(fleet, "new");
  await old.stop();
  expect(await finish(fleet)).toMatchObject({ code: 0, stdout: expect.stringContaining("has format 2") });
  await complete(oldClient(fresh.connection), spanning);
  const after = await submit(oldClient(fresh.connection), "after");
  await complete(oldClient(fresh.connection), after);

  const client = createClient(fresh.connection);
  for (const runId of [...before, ...mixed, ...waiting, ...spanning, ...after]) {
    expect([...checkTree(await treeOf(client, runId)), ...(await auditRun(client, runId))]).toEqual([]);
  }
  expect(new Set(fleet.ledger.effects.values())).toEqual(new Set([1]));
  expect(fleet.errors()).toEqual([]);

  for (const name of SERVICES) {
    const { code, stderr } = await (
      await fleet.spawn("old", name, { SURETY_MIGRATE: name === "gateway" ? "on" : "off" })
    ).ended;
    expect([code, stderr]).toEqual([2, expect.stringMatching(REFUSES_TO_START)]);
  }
});

it.each(SERVICES)(
  "sees an idle %s of the first release, whatever its connections are named",
  async (name) => {
    const fleet = await startFleet();
    const service = await fleet.serve("old", name, { PGAPPNAME: "refunds" });
    expect((await finish(fleet)).stderr).toContain("An older Surety is still connected");
    await service.stop("SIGKILL");
    expect((await finish(fleet)).code).toBe(0);
  },
);

it("takes no write from a process of the first release that was cut off while the upgrade was finished", async () => {
  const fleet = await startFleet();
  const query = await sessionOn(fleet.databaseUrl);
  const gateway = await fleet.serve("old", "gateway");
  process.kill(gateway.pid, "SIGSTOP");
  await query(`
    select pg_terminate_backend(pid, 5000) from pg_stat_activity
    where datname = current_database() and application_name = 'surety'`);
  expect((await finish(fleet)).code).toBe(0);
  process.kill(gateway.pid, "SIGCONT");

  const client = createClient({ url: gateway.url, apiKey: "key", retryMs: 0 });
  await expect(client.submit(INPUTS[0])).rejects.toMatchObject({ status: 503 });
  expect(await query("select from events")).toEqual([]);
});
