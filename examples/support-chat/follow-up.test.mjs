// Tests the three-day follow-up in memory, with a scripted model and skipped time.
import assert from "node:assert/strict";
import { it } from "node:test";
import { openai } from "surety";
import { createTestRunner, startScriptedModel } from "surety/testing";
import { freshFolder } from "../demo.mjs";
import { refunds } from "../refund/payments.mjs";
import { supportAgent } from "./agent.mjs";
import { reply } from "./script.mjs";

await it("asks about a refund after three days, and answers other messages meanwhile", async (t) => {
  const dir = freshFolder("follow-up");
  const model = await startScriptedModel(reply);
  const agent = supportAgent(openai({ model: "scripted", baseURL: model.url }));
  const runner = await createTestRunner({ dir, config: { agents: [agent] } });
  t.after(() => Promise.all([runner.close(), model.close()]));
  const { client } = runner;
  const transcript = async () =>
    JSON.stringify(await client.conversations.messages("chat", { userId: "ada" }));

  const { runId } = await client.submit({ request: "It broke.", conversationId: "chat", userId: "ada" });
  await runner.skip({});
  const [approval] = await client.approvals(runId);
  await client.decide(approval.id, { decision: "approve" });

  await runner.skip({ days: 2 });
  const { text } = await runner.run(agent, "chat", "Refund it again.", { userId: "ada" });
  assert.match(text, /refunded already/);
  assert.doesNotMatch(await transcript(), /arrived\?/);

  await runner.skip({ days: 1, minutes: 1 });
  assert.match(await transcript(), /arrived\?/);
  assert.equal(refunds(dir).length, 1);
});
