import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { call, hold, say } from "../../packages/testing/src/index.ts";
import { files } from "../../packages/tools/src/index.ts";
import { eventually } from "../gateway/nats.fixture.ts";
import { freshFolder } from "../support/fresh.ts";
import { refundTool } from "../support/refund.ts";
import { startServices } from "./services.fixture.ts";

const waitsOf = (client, runId) => async () => (await client.get(runId)).waiting;

it("keeps a pool's calls for its own executors, and says so and counts them while it has none", async () => {
  const { tool, ledger } = refundTool({ pool: "pay-ments" });
  const script = [call("refund", { orderId: "A", cents: 1 }), say("Done.")];
  const { client, scheduler, executor, start } = await startServices({ script, tools: [tool] });
  const runIds = ["r1", "r2", "r3"];
  for (const runId of runIds) await client.submit({ runId, request: "Refund A." });

  for (const runId of runIds) {
    await eventually(waitsOf(client, runId)).toEqual([
      { for: "worker", description: 'No executor serves the pool "pay-ments". Start one.' },
    ]);
  }
  expect(ledger).toEqual([]);
  expect(await scheduler.metrics()).toMatchObject({
    'surety_ready_work{role="executor",pool="pay-ments"}': 3,
    'surety_workers{role="executor",pool="pay-ments"}': 0,
    'surety_ready_work{role="executor",pool="default"}': 0,
    'surety_workers{role="executor",pool="default"}': 1,
    'surety_runs_unfinished{status="waiting"}': 3,
  });

  const joined = await start("executor", { SURETY_POOLS: "pay-ments" });
  for (const runId of runIds) expect((await client.wait(runId)).outcome).toBe("completed");
  const attempts = 'surety_tool_attempt_duration_seconds_count{tool="refund",status="ok"}';
  expect([(await joined.metrics())[attempts], (await executor.metrics())[attempts]]).toEqual([3, undefined]);
  expect(await scheduler.metrics()).toMatchObject({
    'surety_ready_work{role="executor",pool="pay-ments"}': 0,
  });
});

it("lets no executor with another volume touch a run's files, and goes on when the right one is back", async () => {
  const second = hold(call("write_file", { path: "b.txt", content: "b" }));
  const script = [call("write_file", { path: "a.txt", content: "a" }), second, say("Done.")];
  const { client, executor, start, dir } = await startServices({ script, tools: files() });
  await client.submit({ runId: "r1", request: "Write two files." });
  await second.reached;
  await executor.stop();
  const elsewhere = { dir: freshFolder(), dataDir: freshFolder() };
  await start("executor", { places: elsewhere });
  second.release();

  await eventually(waitsOf(client, "r1")).toEqual([
    { for: "worker", description: expect.stringContaining("another volume") },
  ]);
  await start("executor");
  expect((await client.wait("r1")).outcome).toBe("completed");
  expect([readdirSync(dir).sort(), readdirSync(elsewhere.dir)]).toEqual([["a.txt", "b.txt"], []]);
});
