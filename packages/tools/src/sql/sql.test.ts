import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { freshDatabase } from "../../../../test/support/fresh.ts";
import { task } from "../call.fixture.ts";
import { type SqlOptions, sql } from "./index.ts";

let url: string;
const database = (options: SqlOptions) => (args: object | string) =>
  task(sql(options), { secrets: { DB: url } }).call("sql", typeof args === "string" ? { query: args } : args);
const read = database({ secret: "DB" });
const write = database({ secret: "DB", write: true });
const all = (...queries: string[]) => ({ statements: queries.map((query) => ({ query })) });
const has = async (id: number) => (await read(`select from orders where id = ${id}`)).facts?.rowCount === 1;

beforeAll(async () => {
  url = await freshDatabase();
  await write("create table orders (id int primary key deferrable initially deferred, note text)");
});

it("returns rows as objects, with their count and as evidence", async () => {
  const note = "'); drop table orders; -- 你好";
  const inserted = await write({ query: "insert into orders values (1, $1), (2, null)", params: [note] });
  expect(inserted).toMatchObject({ text: "INSERT: 2 rows", facts: { rowCount: 2 } });
  const result = await read("/* a /* nested */ one */ -- b\n select * from orders where id = 1;");
  expect(result).toMatchObject({
    value: { rowCount: 1, rows: [{ id: 1, note }] },
    evidence: [{ kind: "query" }],
  });
});

it("loses nothing of a value", async () => {
  const { value } = await read(
    "select 1 a, 2::int8 a, 9007199254740993 big, date '2024-01-31' as day, '{1}'::int[] list, true yes",
  );
  expect(value).toEqual({
    rowCount: 1,
    rows: [{ a: 1, "a:2": 2, big: "9007199254740993", day: "2024-01-31", list: [1], yes: true }],
  });
});

it("loses no digit inside JSON", async () => {
  const { value } = await read(
    "select to_jsonb(t) doc from (select 9007199254740993 id, 0.12345678901234567891 share, 1.50 price) t",
  );
  expect(value).toMatchObject({
    rows: [{ doc: { id: "9007199254740993", share: "0.12345678901234567891", price: 1.5 } }],
  });
});

it.each([100, 8000])("keeps JSON that nests %i levels as text", async (levels) => {
  const doc = "[".repeat(levels) + "]".repeat(levels);
  expect((await read({ query: "select $1::json doc", params: [doc] })).value).toMatchObject({
    rows: [{ doc }],
  });
});

it("stays read-only whatever the SQL says", async () => {
  const insert = "with added as (insert into orders values (10) returning id) select * from added";
  const attempts = [
    all("insert into orders values (10)"),
    all(insert),
    all(`select 1; commit; ${insert}`),
    all("commit", insert),
    all("set transaction read write", insert),
    all("select set_config('transaction_read_only', 'off', true)", insert),
    all("select set_config('transaction_read_only', null, true)", insert),
    all("explain analyze insert into orders values (10)"),
  ];
  for (const attempt of attempts) {
    expect((await read(attempt).catch(() => ({ status: "error" }))).status).toBe("error");
  }
  expect(await has(10)).toBe(false);
});

it("commits all statements or none", async () => {
  const failed = await write(all("insert into orders values (20)", "select 1 / 0"));
  expect(failed).toMatchObject({
    status: "error",
    text: expect.stringContaining("statement 2: division by zero"),
  });
  await expect(write(all("insert into orders values (20)", "; /* -- */ COMMIT"))).rejects.toThrow(
    /not supported/,
  );
  expect((await write("insert into orders values (20), (20)")).status).toBe("error");
  expect(await has(20)).toBe(false);
  const done = await write(all("insert into orders values (20), (21)", "delete from orders where id = 21"));
  expect(done.facts).toEqual({ rowCount: 1, rowCounts: [2, 1] });
  expect(await has(20)).toBe(true);
});

it("counts all rows but keeps a bounded part", async () => {
  expect((await read("select generate_series(1, 5000)")).text).toMatch(
    /^SELECT: 5000 rows, the first 1000 shown/,
  );
  expect((await read("select repeat('x', 2000000)")).text).toBe(
    "SELECT: 1 row, too large to show; select less",
  );
  const large = "select repeat('x', 400000) from generate_series(1, 2)";
  expect((await read(all(large, large))).proof?.length).toBeLessThan(2 ** 20);
  expect(await read("select repeat('x', 70000000)")).toMatchObject({
    status: "error",
    text: expect.stringContaining("64 MiB"),
  });
});

it("stops a slow query, on the server too", async () => {
  expect((await database({ url, timeoutMs: 500 })("select pg_sleep(50)")).status).toBe("timeout");
  const sleeping = "select from pg_stat_activity where query = 'select pg_sleep(50)'";
  await expect.poll(async () => (await read(sleeping)).facts, { timeout: 10_000 }).toEqual({ rowCount: 0 });
});

it("reports a commit whose answer was lost as unknown", async () => {
  const target = new URL(url);
  const proxy = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    near.pipe(far);
    far.on("data", (chunk) => (chunk.includes("COMMIT") ? near.end() : near.write(chunk)));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const through = Object.assign(new URL(url), { port: (proxy.address() as AddressInfo).port }).href;
  expect((await database({ url: through, write: true })("insert into orders values (30)")).status).toBe(
    "unknown",
  );
  expect(await has(30)).toBe(true);
});

it("says what is wrong with its options", async () => {
  expect(() => sql({})).toThrow(/either url or secret/);
  await expect(database({ secret: "EMPTY" })("select 1")).rejects.toThrow(/must be a postgres/);
  expect(await database({ url: `${url}_absent` })(all("select 1", "select 2"))).toMatchObject({
    status: "error",
    text: expect.stringMatching(/^Nothing was changed: database .* does not exist/),
  });
});
