import { expect, it } from "vitest";
import { freshStore } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { exchange, spend } from "../../packages/adapters/src/store/contract/usage.fixture.ts";
import { SpendingCaps } from "../../packages/runtime/src/index.ts";
import { gatewayOn, jumpingClock, refusalOf } from "./gateway.fixture.ts";

it("lifts a day's cap at midnight in UTC, and a month's only with the month", async () => {
  const { store } = await freshStore();
  const workspaces = { acme: { maxCostUsd: { day: 4, month: 7 } }, other: { maxCostUsd: { day: 4 } } };
  const capAt = (time, workspaceId = "acme") =>
    new SpendingCaps({ store, clock: { now: () => Date.parse(time) } }, workspaces).reached(workspaceId);
  const spendOn = (day, cost) => spend(store, `${day}-${cost}`, exchange(1, cost, { day }), { day });

  await spendOn("2030-01-29", 3);
  expect(await capAt("2030-01-29T12:00Z")).toBeUndefined();
  await spendOn("2030-01-29", 1);
  expect(await capAt("2030-01-29T23:59:59Z")).toContain("cap of $4 a day");
  expect(await capAt("2030-01-29T23:59:59Z", "other")).toBeUndefined();
  expect(await capAt("2030-01-30T00:00Z")).toBeUndefined();
  await spendOn("2030-01-30", 3);
  expect(await capAt("2030-01-31T00:00Z")).toContain("cap of $7 a month");
  expect(await capAt("2030-02-01T00:00Z")).toBeUndefined();
});

it("refuses a report while earlier runs are still being counted", async () => {
  const [{ store }, clock] = [await freshStore(), jumpingClock()];
  let isBehind = false;
  const catchUp = async () => (isBehind ? (clock.jump(1_000), false) : store.usage.catchUp());
  // A passive gateway counts nothing by itself.
  const { client } = await gatewayOn({
    store: { ...store, usage: { ...store.usage, catchUp } },
    clock,
    passive: true,
  });
  await client.submit({ request: "Hi" });

  isBehind = true;
  expect(await refusalOf(client.usage())).toMatchObject({ status: 503, code: "usage_behind" });
  isBehind = false;
  expect(await client.usage()).toMatchObject([{ runs: 1 }]);
});
