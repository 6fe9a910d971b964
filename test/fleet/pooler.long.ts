import { afterAll, beforeAll, expect, inject, it } from "vitest";
import { finishUpgrade, migrate } from "../../packages/adapters/src/index.ts";
import { openForTest, sessionOn } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { call, say } from "../../packages/testing/src/index.ts";
import { startServices } from "../operations/services.fixture.ts";
import { formatOneDatabase, freshDatabase } from "../support/fresh.ts";
import { refundTool } from "../support/refund.ts";
import { startPooler } from "./servers.ts";

let pooler;
beforeAll(async () => void (pooler = await startPooler(inject("postgresUrl"))));
afterAll(() => pooler.stop());

it("runs five services on the 15 connections of a pooler in transaction mode", async () => {
  const { tool, ledger } = refundTool();
  const { client, logs } = await startServices({
    script: [call("refund", { orderId: "A", cents: 1 }), say("Done.")],
    tools: [tool],
    databaseUrl: pooler.urlOf(await freshDatabase()),
  });
  const run = async (index) =>
    client.wait((await client.submit({ request: "Refund.", conversationId: `c${index % 5}` })).runId);
  const results = await Promise.all(Array.from({ length: 5 }, (_, index) => run(index)));
  expect(results.map(({ outcome }) => outcome)).toEqual(Array(5).fill("completed"));
  expect(ledger).toHaveLength(5);
  expect(logs.filter(({ level }) => level >= 40)).toEqual([]);
});

it("has one leader of the feed there, and finishes an upgrade beside its own services", async () => {
  const direct = await formatOneDatabase();
  const url = pooler.urlOf(direct);
  await migrate(url);
  const [first, second] = [await openForTest({ url }), await openForTest({ url: direct })];
  const lead = await first.feed.lead();
  expect([!!lead, await second.feed.lead()]).toEqual([true, undefined]);
  expect(await finishUpgrade(url)).toBe(true);

  const query = await sessionOn(direct);
  expect(
    await query(
      "select backend_xmin from pg_stat_activity where state = 'idle in transaction' and datname = current_database()",
    ),
  ).toEqual([{ backend_xmin: null }]);
  await lead.release();
  expect(await second.feed.lead()).toBeDefined();
});
