import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { freshDatabase, freshFolder } from "../../../../test/support/fresh.ts";
import { planNatsCluster, removeDataFolder, startNats, startPostgres } from "../index.ts";
import { connectNats, longTimeout, query } from "../stack.fixture.ts";

async function untilTestEnds(starting) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

async function withStreams(url, use) {
  const connection = await connectNats(url);
  try {
    return await use((await connection.jetstreamManager({ timeout: 2_000 })).streams);
  } finally {
    await connection.close();
  }
}

const streamNames = (url) => withStreams(url, (streams) => streams.names().next());

it("runs a UTF-8 Postgres that wants its password", async () => {
  const url = await freshDatabase();
  expect(await query(url, "select current_setting('server_encoding') code, lower('É') e")).toEqual([
    { code: "UTF8", e: "é" },
  ]);
  await expect(query(url.replace(/:\w+@/, ":wrong@"), "select 1")).rejects.toThrow("password");
});

it("keeps Postgres's data and URL through a kill, though a stranger has its process id", async () => {
  const dataDir = join(freshFolder(), "private folder", "data");
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  onTestFinished(() => removeDataFolder(dataDir));
  const first = await untilTestEnds(startPostgres({ dataDir }));
  expect(await query(first.url, "show fsync")).toEqual([{ fsync: "on" }]);
  await query(first.url, "create table kept as select 1 as one");
  process.kill(first.pid, "SIGKILL");
  expect(await first.exited).toEqual({ code: null, signal: "SIGKILL" });

  const lock = join(dataDir, "postgres/data/postmaster.pid");
  writeFileSync(lock, readFileSync(lock, "utf8").replace(/^\d+/, String(process.ppid)));
  const second = await untilTestEnds(startPostgres({ dataDir }));
  expect(second.url).toBe(first.url);
  expect(await query(second.url, "table kept")).toEqual([{ one: 1 }]);
});

it("keeps NATS's streams through a kill, and its URL through a wipe", async () => {
  const dataDir = join(freshFolder(), 'a "quoted" $folder');
  const first = await untilTestEnds(startNats({ dataDir }));
  await withStreams(first.url, (streams) => streams.add({ name: "kept" }));
  await expect(connectNats(first.url.replace(/:\w+@/, ":wrong@"))).rejects.toThrow("Authorization");
  process.kill(first.pid, "SIGKILL");
  await first.exited;

  const second = await untilTestEnds(startNats({ dataDir }));
  expect(await streamNames(first.url)).toEqual(["kept"]);
  await second.stop();

  rmSync(second.storeDir, { recursive: true });
  await untilTestEnds(startNats({ dataDir }));
  expect(await streamNames(first.url)).toEqual([]);
});

it("says why a server did not start", async () => {
  const { port } = await untilTestEnds(startNats({ dataDir: freshFolder() }));
  await expect(startNats({ dataDir: freshFolder(), port })).rejects.toThrow(/NATS did not start: .*in use/);
});

it("runs a three-node NATS cluster that outlives one node", async () => {
  const plan = await planNatsCluster(3);
  const nodes = await Promise.all(
    plan.map((cluster) => untilTestEnds(startNats({ dataDir: freshFolder(), cluster }))),
  );
  const replicas = (url) =>
    withStreams(
      url,
      async (streams) => (await streams.add({ name: "kept", num_replicas: 3 })).cluster.replicas,
    );
  await expect.poll(() => replicas(nodes[0].url), longTimeout).toHaveLength(2);

  process.kill(nodes[0].pid, "SIGKILL");
  await nodes[0].exited;
  await expect.poll(() => streamNames(nodes[1].url), longTimeout).toEqual(["kept"]);
});
