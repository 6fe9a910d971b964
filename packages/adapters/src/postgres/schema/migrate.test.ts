import { expect, it } from "vitest";
import { freshDatabase } from "../../../../../test/support/fresh.ts";
import { script } from "../../store/contract/runs.fixture.ts";
import { freshStore, openForTest, sessionOn } from "../postgres.fixture.ts";
import { MIGRATIONS, migrate } from "./migrate.ts";

const next = (statements, usableFrom = MIGRATIONS.length) => [
  ...MIGRATIONS,
  { name: "next", usableFrom, statements },
];
const ADD_COLUMN = "alter table runs add column colour text";

it("is needed before a store opens, and applies each step once beside itself", async () => {
  const url = await freshDatabase();
  await expect(openForTest({ url })).rejects.toThrow("Run `surety migrate`");
  const applied = await Promise.all([1, 2, 3, 4].map(() => migrate(url)));

  expect(applied.flat()).toEqual(MIGRATIONS.map(({ name }) => name));
  await (await openForTest({ url })).ping();
});

it("fails no commit of a running service, which can also start again afterwards", async () => {
  const { url, store } = await freshStore();
  let migrating = true;
  const writers = ["a", "b", "c"].map(async (runId) => {
    const run = script(store, runId);
    const results = [await run.add()];
    while (migrating) results.push(await run.add());
    return [...results, await run.add()];
  });
  expect(await migrate(url, next(ADD_COLUMN)).finally(() => (migrating = false))).toEqual(["next"]);

  expect(new Set((await Promise.all(writers)).flat())).toEqual(new Set(["committed"]));
  expect(await migrate(url)).toEqual([]);
  expect(await script(await openForTest({ url }), "d").add()).toBe("committed");
});

it("gives way when a long transaction holds a table, so that services don't queue behind it", async () => {
  const { url, store } = await freshStore();
  const backup = await sessionOn(url);
  await backup("begin; select from runs");

  await expect(migrate(url, next(ADD_COLUMN))).rejects.toThrow(/holds a table.*migrate again/);
  expect(await script(store, "r").add()).toBe("committed");
  await backup("commit");
  expect(await migrate(url, next(ADD_COLUMN))).toEqual(["next"]);
});

it("leaves nothing of a step that fails", async () => {
  const { url } = await freshStore();
  await expect(migrate(url, next(`${ADD_COLUMN}; select 1 / 0`))).rejects.toThrow("division by zero");
  expect(await migrate(url, next(ADD_COLUMN))).toEqual(["next"]);
});

it("keeps out a release that is too old for the schema", async () => {
  const { url } = await freshStore();
  await migrate(url, next(ADD_COLUMN, MIGRATIONS.length + 1));
  for (const attempt of [() => migrate(url), () => openForTest({ url })])
    await expect(attempt()).rejects.toMatchObject({ code: "database_newer" });
});
