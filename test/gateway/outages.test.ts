import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { freshStore, openForTest } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { createRuntime } from "../../packages/runtime/src/index.ts";
import { steered } from "./events.fixture.ts";
import { gatewayWithRun } from "./gateway.fixture.ts";

/** A way to Postgres that can drop the connection in place of the reply to a request with some text in it. */
async function unreliableWayTo(databaseUrl) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const way = { doomed: undefined, dropped: 0 };
  const server = createServer((client) => {
    const postgres = connect(target);
    let mute = false;
    client.on("data", (bytes) => {
      if (way.doomed && bytes.includes(way.doomed)) [mute, way.doomed] = [true, undefined];
      postgres.write(bytes);
    });
    postgres.on("data", (bytes) => {
      if (!mute) return void client.write(bytes);
      // ReadyForQuery outside a transaction: the commit is done.
      if (!bytes.includes("Z\0\0\0\x05I")) return;
      way.dropped++;
      client.destroy();
    });
    for (const [one, other] of [
      [client, postgres],
      [postgres, client],
    ])
      one.on("error", () => {}).on("close", () => other.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  url.port = String(server.address().port);
  return Object.assign(way, { url: url.href });
}

const lock = { type: "lock.requested", data: { id: "folder", resource: "folder" } };

it.each([
  ["in a group", [steered("once")], "once"],
  ["in a transaction", [steered("once"), lock], "commit\0"],
])("stores a commit %s once, and knows it for its own, when its reply is lost", async (_, events, doomed) => {
  const { url, store } = await freshStore();
  const { client, bus } = await gatewayWithRun({ store });
  const way = await unreliableWayTo(url);
  const { runs } = createRuntime({ store: await openForTest({ url: way.url }), bus, loader: undefined });
  const key = { workspaceId: "default", runId: "r1" };

  way.doomed = doomed;
  await runs.change(key, () => ({ events }));
  expect(way.dropped).toBe(1);
  expect((await client.events("r1")).filter(({ type }) => type === "message.received")).toHaveLength(1);
});

it("lives on when Postgres ends every idle connection", async () => {
  const { store, query } = await freshStore();
  const { client } = await gatewayWithRun({ store });
  const ended = await query(
    "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and application_name = 'surety'",
  );
  expect(ended.length).toBeGreaterThan(0);
  await expect
    .poll(() => client.submit({ runId: "r2", request: "Hi" }), { timeout: 10_000 })
    .toEqual({ runId: "r2" });
});
