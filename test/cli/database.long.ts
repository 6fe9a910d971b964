import { expect, it } from "vitest";
import { connectNats, query } from "../../packages/stack/src/stack.fixture.ts";
import { call, say } from "../../packages/testing/src/index.ts";
import { freshDatabase } from "../support/fresh.ts";
import { refundTool } from "../support/refund.ts";
import { surety } from "../support/stack.ts";
import { startWorld } from "../support/world.ts";

const longTimeout = { timeout: 30_000 };
const on = async ({ databaseUrl }, ...args) =>
  (await surety([...args, "--database-url", databaseUrl])).stdout;

/** A finished run of each of two users, and one of Ann's that waits for approval. */
async function startBusyWorld() {
  const world = await startWorld({
    script: ({ user, step }) =>
      user.includes("Refund") && step === 0 ? call("refund", { orderId: "A", cents: 1 }) : say("Done."),
    tools: [refundTool({ approval: true }).tool],
  });
  for (const userId of ["ann", "bo"]) await world.run({ runId: userId, userId });
  await world.submit({ runId: "waits", userId: "ann", request: "Refund A." });
  const { approvalId } = await world.until("waits", "approval.requested");
  return Object.assign(world, { approvalId });
}

it("`migrate` creates the tables that other commands ask for, once", async () => {
  const env = { DATABASE_URL: await freshDatabase() };
  expect((await surety(["rebuild"], { env })).stderr).toContain("Run `surety migrate`");
  expect((await surety(["migrate"], { env })).stdout).toMatch(/^Applied: record/);
  expect((await surety(["migrate"], { env })).stdout).toBe("The database is up to date.\n");
});

it("`purge` deletes only the finished runs that match, and their ids stay taken", async () => {
  const world = await startBusyWorld();
  const left = async () => (await world.client.list()).runs.map(({ runId }) => runId).sort();
  expect(await on(world, "purge", "--user", "ann", "--dry-run")).toMatch(/^Would delete 1 run, /);
  expect(await left()).toEqual(["ann", "bo", "waits"]);
  const purge = (...filter) => surety(["purge", ...filter, "--database-url", world.databaseUrl]);
  expect(await purge("--workspace", "defualt")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no workspace "defualt"'),
  });
  expect(await purge("--workspace", "default", "--user", "ann")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Deleted 1 run, /),
    stderr: expect.stringContaining("leaves 1 unfinished run"),
  });
  expect(await left()).toEqual(["bo", "waits"]);
  await expect(world.submit({ runId: "ann", userId: "ann" })).rejects.toThrow(/purged run/);
});

it("`rebuild` restores the query tables from the log, under a run that waits", async () => {
  const world = await startBusyWorld();
  const ofAnn = () => world.client.list({ userId: "ann" });
  const before = await ofAnn();
  await query(world.databaseUrl, "update surety.runs set user_id = 'nobody'");
  expect([before.runs.length, (await ofAnn()).runs.length]).toEqual([2, 0]);
  expect(await on(world, "rebuild")).toBe("Rebuilt 3 runs from the log.\n");
  expect(await ofAnn()).toEqual(before);
  await world.client.decide(world.approvalId, { decision: "approve" });
  expect((await world.finish("waits")).outcome).toBe("completed");
});

it("`republish` puts a run's events on the feed again, in order", async () => {
  const world = await startWorld({ script: [say("Done.")] });
  const nats = await connectNats(world.natsUrl);
  const seen = [];
  nats.subscribe("surety.v1.events.default.*.>", {
    callback: (_, message) => seen.push(message.json().data.seq),
  });
  await nats.flush();
  const { runId, events } = await world.run();
  const seqs = events.map(({ seq }) => seq);
  await expect.poll(() => seen, longTimeout).toEqual(seqs);
  expect(await on(world, "republish", "--run", runId)).toContain("1 run again");
  await expect.poll(() => seen, longTimeout).toEqual([...seqs, ...seqs]);
  await nats.close();
});
