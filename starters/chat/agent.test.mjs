import assert from "node:assert/strict";
import { after, it } from "node:test";
import { createTestRunner } from "surety/testing";

// The test runs in memory, and always on the scripted model.
delete process.env.SURETY_MODEL;
const { default: config } = await import("./surety.config.mjs");
const { scripted } = await import("./model.mjs");
after(() => scripted.close());

await it("cancels an order only once the customer has confirmed", async (t) => {
  const runner = await createTestRunner({ config });
  t.after(() => runner.close());
  const { client } = runner;

  const { runId } = await client.submit({ request: "Cancel my lamp.", userId: "ada" });
  await runner.skip({}); // until the run waits
  const [approval] = await client.approvals(runId);
  assert.deepEqual(approval.arguments, { orderId: "A-17" });

  await client.decide(approval.id, { decision: "approve" });
  const { finalOutput } = await client.wait(runId);
  assert.match(finalOutput[0].text, /is cancelled/);
});
