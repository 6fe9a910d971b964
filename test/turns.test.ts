import { describe, expect, it } from "vitest";
import { defineTool, toolOutput, z } from "../packages/host/src/public.ts";
import { query } from "../packages/stack/src/stack.fixture.ts";
import { call, hold, inOrder, say } from "../packages/testing/src/index.ts";
import { auditRun } from "./support/audit.ts";
import { formatOneDatabase } from "./support/fresh.ts";
import { surety } from "./support/stack.ts";
import { startWorld } from "./support/world.ts";

/**
 * A shop with a ledger. `play(...)` sets the model's next replies, and `turn` and `send` go to the conversation
 * that is current, so that one world serves several stories.
 */
async function openShop({ agent, ...options } = {}) {
  const ledger = [];
  const paying = (name, more) =>
    defineTool({
      name,
      description: "Pays.",
      input: z.object({ order: z.string() }),
      run({ order }) {
        ledger.push(order);
        return order === "lost" ? toolOutput({ status: "unknown", text: "No answer." }) : `Paid ${order}.`;
      },
      ...more,
    });
  let script;
  let conversationId = "chat";
  const world = await startWorld({
    script: (request) => script(request),
    tools: [paying("pay"), paying("refund", { approval: true })],
    agent: { askUser: true, planning: { allowAgents: ["main"] }, ...agent },
    ...options,
  });
  const input = (request, more) => ({ request, conversationId, userId: "ann", ...more });
  return Object.assign(world, {
    ledger,
    play: (...lines) => void (script = inOrder(lines)),
    begin(id) {
      conversationId = id;
      ledger.length = 0;
    },
    send: (request, more) => world.submit(input(request, more)),
    turn: (request, more) => world.run(input(request, more)),
    prompt: () => world.model.requests.at(-1).body,
    async decide(runId, decision) {
      const { approvalId, reason } = await world.until(runId, "approval.requested");
      await world.client.decide(approvalId, { decision });
      await world.finish(runId);
      return reason;
    },
  });
}

const pay = (order = "A") => call("pay", { order });
const refund = call("refund", { order: "A" });
const delegate = call("delegate", { agentId: "main", goal: "See to it." });

/** A turn that is cancelled once the model has played these. */
async function cancelledAfter(shop, ...lines) {
  const last = hold(say("Done."));
  shop.play(...lines, last);
  const runId = await shop.send("Pay for A.");
  await last.reached;
  await shop.client.cancel(runId);
  await shop.finish(runId);
}

describe("a history", () => {
  it("is one user's, unless the agent shares it, and loses a user who is purged", async () => {
    const shop = await openShop({ agents: [{ id: "group", sharedConversations: true }] });
    const slow = hold(say("Noted."));
    shop.play(slow, "Noted.");
    const first = await shop.send("I live at Elm Street.");
    await slow.reached;
    await shop.turn("Hello.", { userId: "bo", onBusy: "reject" });
    slow.release();
    await shop.finish(first);
    await shop.turn("Where does Ann live?", { userId: "bo" });
    expect(shop.prompt()).toContain("Hello.");
    expect(shop.prompt()).not.toContain("Elm Street");

    const inGroup = (request, userId) => shop.turn(request, { userId, agentId: "group" });
    await inGroup("I like plums.", "ann");
    await inGroup("What does Ann like?", "bo");
    expect(shop.model.requests.at(-1).user).toContain('From the user "ann":\n\nI like plums.');
    expect(shop.prompt()).not.toContain("Elm Street");

    await surety(["purge", "--user", "ann", "--database-url", shop.databaseUrl]);
    await inGroup("And now?", "bo");
    expect(shop.prompt()).not.toContain("plums");
  }, 30_000);

  it("has calls, questions and messages, stores each once, and verifies after its first turns are purged", async () => {
    const shop = await openShop();
    const slow = hold(pay());
    shop.play(call("ask_user", { question: "Which order?" }), slow, "It is paid.");
    const runId = await shop.send("Pay.");
    await shop.until(runId, "input.requested");
    await shop.client.message(runId, "Order A.");
    await slow.reached;
    await shop.client.message(runId, "By card.");
    slow.release();
    await shop.finish(runId);

    const turns = [];
    while (turns.length < 10) turns.push(await shop.turn(`Turn ${turns.length}.`));
    expect(shop.prompt()).toMatch(
      /Pay\..*Which order\?.*Order A\..*Paid A\..*By card\..*It is paid\..*Turn 8\./,
    );
    const preambleOf = async (turn) =>
      shop.download({ sha256: turn.of("model.requested")[0].manifest.preamble });
    const [before, last] = await Promise.all(turns.slice(-2).map(preambleOf));
    expect(last).not.toContain("Turn 8.");
    expect(JSON.parse(last).blocks).toEqual([...JSON.parse(before).blocks, expect.any(String)]);

    const { runId: kept } = turns.at(-1);
    await query(shop.databaseUrl, `update surety.runs set updated_at = 0 where run_id <> '${kept}'`);
    await surety(["purge", "--older-than", "1d", "--database-url", shop.databaseUrl]);
    expect((await shop.client.list()).runs).toHaveLength(1);
    expect(await auditRun(shop.client, kept)).toEqual([]);
  }, 30_000);

  it("is stored as the first release reads it until the upgrade is finished", async () => {
    const shop = await openShop({ databaseUrl: await formatOneDatabase() });
    await cancelledAfter(shop, pay());
    // The first release's rows don't say what a turn wrote.
    await query(shop.databaseUrl, "update surety.runs set head = (head::jsonb - 'wrote')::json");
    shop.play(pay(), "Fine.");
    const runId = await shop.send("Try again.");
    await shop.decide(runId, "deny");

    const { manifest } = await shop.until(runId, "model.requested");
    expect(await shop.download({ sha256: manifest.preamble })).toContain("Paid A.");
    await expect(shop.send("Stop.", { onBusy: "steer" })).rejects.toThrow(/migrate --finish/);
  });
});

it("asks before a turn repeats a write of failed work, or one whose effect is unknown", async () => {
  const shop = await openShop();
  const tryAgain = () => (shop.play(pay(), "Fine."), shop.send("Try again."));
  const paysUnasked = async (more) => {
    shop.play(pay("B"), "Fine.");
    expect((await shop.turn("Pay for B.", more)).of("approval.requested")).toEqual([]);
  };

  await cancelledAfter(shop, pay());
  shop.play("You are welcome.");
  await shop.turn("Thanks.");
  expect(shop.prompt()).toContain("Paid A.");
  expect(await shop.decide(await tryAgain(), "deny")).toMatch(/did not complete has called pay/);
  expect(shop.ledger).toEqual(["A"]);
  await paysUnasked({ userId: "bo" });
  await shop.decide(await tryAgain(), "approve");
  await paysUnasked();

  shop.begin("a child wrote");
  await cancelledAfter(shop, delegate, pay());
  await shop.decide(await tryAgain(), "deny");
  expect(shop.prompt()).toContain("Paid A.");
  expect(shop.ledger).toEqual(["A"]);

  for (const outcome of ["done", "not_done"]) {
    shop.begin(outcome);
    shop.play(pay("lost"), "Perhaps.");
    const { runId, unresolved } = await shop.turn("Pay.");
    expect(await shop.decide(await tryAgain(), "deny")).toMatch(/may or may not have taken effect/);
    await shop.client.resolve(runId, unresolved[0].callId, { outcome });
    await paysUnasked();
    expect(shop.prompt()).toContain("A person found that it");
  }
}, 30_000);

it("does with a message during an approval what onBusy says", async () => {
  const shop = await openShop();
  async function waiting(conversationId, ...then) {
    shop.begin(conversationId);
    shop.play(refund, ...then);
    const runId = await shop.send("Refund A.");
    return { runId, ...(await shop.until(runId, "approval.requested")) };
  }
  const approve = ({ approvalId }) => shop.client.decide(approvalId, { decision: "approve" });

  const queued = await waiting("queue", "Fine.");
  await expect(shop.send("Hello?", { onBusy: "reject" })).rejects.toMatchObject({
    code: "conversation_busy",
  });
  const next = await shop.send("Actually, stop.");
  expect(await shop.client.approvals(queued.runId)).toMatchObject([{ messages: ["Actually, stop."] }]);
  await shop.decide(queued.runId, "deny");
  await shop.finish(next);

  const steered = await waiting("steer", "I have stopped.");
  const stop = () => shop.send("Actually, stop.", { onBusy: "steer", runId: "stop" });
  expect(await Promise.all([stop(), stop()])).toEqual([steered.runId, steered.runId]);
  await expect(approve(steered)).rejects.toMatchObject({ code: "not_open" });
  const { text, of } = await shop.finish(steered.runId);
  expect([text, shop.model.requests.at(-1).last]).toEqual(["I have stopped.", "Actually, stop."]);
  expect(of("message.received")).toHaveLength(1);
  expect(await stop()).toBe(steered.runId);
  await expect(shop.send("Go.", { onBusy: "steer", runId: "stop" })).rejects.toThrow(/taken by another/);
  expect(await shop.send("Go.", { onBusy: "steer", runId: "idle" })).toBe("idle");
  await shop.finish("idle");

  const insisted = await waiting("asked again", refund, "Refunded.");
  await shop.send("Is it coming?", { onBusy: "steer" });
  const again = await shop.until(
    insisted.runId,
    "approval.requested",
    ({ callId }) => callId !== insisted.callId,
  );
  expect(again.messages).toEqual(["Is it coming?"]);
  await approve(again);
  await shop.finish(insisted.runId);
  expect(shop.ledger).toEqual(["A"]);

  const interrupted = await waiting("interrupt", "I have stopped.");
  expect((await shop.turn("Actually, stop.", { onBusy: "interrupt" })).outcome).toBe("completed");
  expect((await shop.finish(interrupted.runId)).outcome).toBe("cancelled");
  expect(shop.ledger).toEqual([]);

  shop.begin("crossed");
  const stale = hold(refund);
  shop.play(stale, "I have stopped.");
  const crossed = await shop.send("Refund A.");
  await stale.reached;
  await shop.send("Actually, stop.", { onBusy: "steer" });
  stale.release();
  expect((await shop.finish(crossed)).of("approval.requested")).toEqual([]);

  shop.begin("a child waits");
  shop.play(delegate, refund, "I have stopped.");
  const parent = await shop.send("Refund A.");
  await shop.until((await shop.until(parent, "child.started")).runId, "approval.requested");
  await shop.send("Actually, stop.", { onBusy: "steer" });
  await shop.finish(parent);
  expect(shop.ledger).toEqual([]);
}, 30_000);
