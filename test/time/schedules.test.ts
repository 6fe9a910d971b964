import { expect, it } from "vitest";
import { runnerWith } from "./runner.fixture.ts";

it("starts a run for each tick of a schedule in skipped time, and none while it is paused", async () => {
  const { client, skip } = await runnerWith();
  const outcomes = async () => (await client.list()).runs.map(({ outcome }) => outcome);
  await client.schedules.put("nightly", { cron: "0 2 * * *", input: { request: "Go." } });
  await skip({ days: 3 });
  expect(await outcomes()).toEqual(["completed", "completed", "completed"]);

  await client.schedules.pause("nightly");
  await skip({ days: 3 });
  expect(await outcomes()).toHaveLength(3);
});
