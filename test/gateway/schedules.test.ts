import { describe, expect, it, vi } from "vitest";
import { memoryBus, memoryStore } from "../../packages/adapters/src/index.ts";
import { projectOf } from "../../packages/host/src/project.ts";
import { UnavailableError } from "../../packages/runtime/src/index.ts";
import { VirtualClock } from "../../packages/testing/src/simulator/clock.ts";
import { finished } from "./events.fixture.ts";
import { gatewayOn, refusalOf } from "./gateway.fixture.ts";

const MINUTE_MS = 60_000;
const input = { request: "Report." };
const minutely = { cron: "* * * * *", input };

/** Gateways on one store and one clock, which stands at 2030-01-01T00:00Z until a test lets time pass. */
async function cluster(first = {}) {
  const clock = new VirtualClock();
  const shared = { clock, store: memoryStore(clock), bus: memoryBus(clock) };
  const start = (options?) => gatewayOn({ ...shared, ...options });
  const outside = await start({ passive: true });
  return {
    ...outside,
    schedules: outside.client.schedules,
    gateway: await start(first),
    start,
    minutes: (count) => clock.pass(count * MINUTE_MS),
    /** The minute of each run's tick. */
    ticks: async () =>
      (await outside.client.list()).runs.map(({ runId }) => Number(runId.slice(-5, -3))).reverse(),
  };
}

it("shows the next three ticks, and starts one run for each, however many gateways there are", async () => {
  const { schedules, client, start, minutes, ticks } = await cluster();
  await Promise.all([start(), start()]);
  const saved = await schedules.put("report", { ...minutely, timezone: "Asia/Kolkata", overlap: "allow" });
  expect(saved.next).toEqual([1, 2, 3].map((minute) => `2030-01-01T00:0${minute}:00.000Z`));

  await minutes(3);
  expect(await ticks()).toEqual([1, 2, 3]);
  const lastRunId = "report-20300101T000300Z";
  expect(await schedules.get("report")).toMatchObject({ lastRunId, lastTick: { outcome: "started" } });
  expect((await client.events(lastRunId))[0]).toMatchObject({
    at: Date.parse(saved.next[2]),
    data: { userId: "operator", labels: { schedule: "report" } },
  });

  await schedules.delete("report");
  await minutes(2);
  expect(await ticks()).toEqual([1, 2, 3]);
});

it("skips ticks while the last run is unfinished, also after the schedule is replaced", async () => {
  const { schedules, append, minutes, ticks } = await cluster();
  await schedules.put("report", minutely);
  await minutes(2);
  await schedules.put("report", { cron: "*/1 * * * *", input: { request: "Report more." } });
  await minutes(1);
  const { lastTick, lastRunId } = await schedules.get("report");
  expect(lastTick).toMatchObject({ outcome: "skipped", detail: `Run ${lastRunId} was unfinished.` });

  await append(lastRunId, [finished()]);
  await minutes(1);
  expect(await ticks()).toEqual([1, 4]);
});

it("starts one run for the ticks of a downtime, and none for those of a pause", async () => {
  const { schedules, gateway, start, minutes, ticks } = await cluster();
  const definition = { ...minutely, overlap: "allow" };
  await schedules.put("report", definition);
  await gateway.stop();
  await minutes(20.5);
  await schedules.put("report", definition);
  await start();
  await minutes(1);
  expect(await ticks()).toEqual([1, 21]);

  await schedules.pause("report");
  await minutes(10);
  await schedules.resume("report");
  await minutes(1);
  expect(await ticks()).toEqual([1, 21, 32]);
});

it("says why a tick's run was refused, and goes on with the next", async () => {
  const { schedules, client, minutes, ticks } = await cluster();
  await schedules.put("report", minutely);
  await client.agents.retire({ id: "support", version: "1" });
  await minutes(1);
  expect((await schedules.get("report")).lastTick).toMatchObject({
    outcome: "refused",
    detail: expect.stringContaining("support"),
  });

  await client.agents.publish([{ id: "support", version: "2", model: "main", instructions: "Help." }]);
  await minutes(1);
  expect(await ticks()).toEqual([2]);
});

it.each([
  ["report", { cron: "every day" }, 400, '"cron"'],
  ["report", { timezone: "Mars/Olympus" }, 400, '"timezone"'],
  ["report", { input: {} }, 400, '"input.request" is missing'],
  ["report", { input: { ...input, runId: "once" } }, 400, '"input.runId" fits only one run'],
  ["report", { input: { ...input, agentId: "nobody" } }, 422, "nobody"],
  ["report", { input: { ...input, workspaceId: "other" } }, 403, "workspaceId"],
  ["a.b", {}, 400, "1 to 100 letters"],
])("refuses %s with %j, and keeps what was there", async (id, fault, status, detail) => {
  const { schedules, send } = await cluster();
  const saved = await schedules.put("report", minutely);
  const { body } = await send(`PUT /v1/schedules/${id}`, { json: { ...minutely, ...fault } });
  expect(body).toMatchObject({ status, detail: expect.stringContaining(detail) });
  expect(await schedules.list()).toEqual({ schedules: [saved] });
});

it("refuses schedules and webhooks in format 1", async () => {
  const clock = new VirtualClock();
  const { client } = await gatewayOn({ clock, store: memoryStore(clock, () => 1) });
  expect((await refusalOf(client.schedules.put("report", minutely))).code).toBe("upgrade_unfinished");
  const webhook = { url: "https://receiver.invalid/", events: ["run.finished"] };
  expect((await refusalOf(client.webhooks.create(webhook))).code).toBe("upgrade_unfinished");
});

describe("the config's schedules", () => {
  it("change only with the config, stay paused over a restart, and go when it drops them", async () => {
    const { schedules, start, minutes, ticks } = await cluster({ schedules: { report: minutely } });
    await schedules.put("own", { cron: "@yearly", input });
    await minutes(1);
    expect(await ticks()).toEqual([1]);
    for (const change of [() => schedules.put("report", minutely), () => schedules.delete("report")])
      expect((await refusalOf(change())).code).toBe("from_config");

    await schedules.pause("report");
    await start({ schedules: { report: { ...minutely, cron: "@hourly" } } });
    expect(await schedules.get("report")).toMatchObject({ cron: "@hourly", paused: true, fromConfig: true });
    await start({ schedules: {} });
    expect((await schedules.list()).schedules).toMatchObject([{ id: "own" }]);
  });

  it("are not taken for refused when the store is away, so that the gateway's start is tried again", async () => {
    const clock = new VirtualClock();
    const store = memoryStore(clock);
    const away = new UnavailableError("Postgres is away.");
    vi.spyOn(store.artifacts, "size").mockRejectedValue(away);
    const attachments = [{ sha256: "a".repeat(64), bytes: 1, mediaType: "text/plain" }];
    const schedules = { report: { ...minutely, input: { ...input, attachments } } };

    await expect(gatewayOn({ clock, store, schedules })).rejects.toBe(away);
  });

  it.each([
    [{ schedules: { report: { cron: "often", input } } }, 'schedules.report in config: "cron"'],
    [{ webhooks: { allowHosts: ["https://example.com"] } }, "give a host such as"],
  ])("are checked as the config loads: %j", (config, problem) => {
    expect(() => projectOf(config, ".", "config")).toThrow(problem);
  });
});
