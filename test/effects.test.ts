import { expect, it } from "vitest";
import { defineTool, toolOutput, z } from "../packages/host/src/public.ts";
import { call, say } from "../packages/testing/src/index.ts";
import { connectionBreaks, refundTool } from "./support/refund.ts";
import { startWorld } from "./support/world.ts";

const REFUND = call("refund", { orderId: "A", cents: 100 });
const report = ({ results }) => say(results.join("\n"));
const breaksOnce = (_, ledger) => (ledger.length === 1 ? connectionBreaks() : "Refunded.");

async function interrupted(settings, script = [REFUND, report]) {
  const { tool, ledger } = refundTool({ after: breaksOnce, ...settings });
  const world = await startWorld({ script, tools: [tool] });
  return { world, ledger, runId: await world.submit() };
}

it("reports an interrupted write as unknown, and lets a person resolve it after the end", async () => {
  const { world, runId, ledger } = await interrupted();
  const run = await world.finish(runId);

  expect(run).toMatchObject({ outcome: "partial", stopReason: "unknown_effect" });
  expect(run.unresolved).toMatchObject([
    { kind: "unknown_effect", tool: "refund", idempotencyKey: ledger[0].key },
  ]);
  expect(world.model.requests[1].last).toContain("not known whether it took effect");
  expect(ledger).toHaveLength(1);

  await world.client.resolve(runId, run.unresolved[0].callId, { outcome: "done" });
  expect((await world.client.list({ needs: "resolution" })).runs).toEqual([]);
});

it("needs approval before the model may repeat a tool whose effect is unknown", async () => {
  const { world, runId, ledger } = await interrupted({}, [REFUND, REFUND, "Done."]);
  const { approvalId, reason } = await world.until(runId, "approval.requested");
  expect(reason).toContain("could repeat it");
  expect(ledger).toHaveLength(1);

  const { callId } = await world.until(runId, "tool.finished", ({ status }) => status === "unknown");
  await world.client.resolve(runId, callId, { outcome: "done" });
  await world.client.decide(approvalId, { decision: "deny" });
  expect((await world.finish(runId)).outcome).toBe("completed");
  expect(ledger).toHaveLength(1);
});

it("runs an idempotent call again with the same key", async () => {
  const { world, runId, ledger } = await interrupted({ effect: "idempotent" });

  expect((await world.finish(runId)).text).toBe("Refunded.");
  expect(ledger).toEqual([ledger[0], ledger[0]]);
});

it.each([
  [{ status: "done", output: "Found it." }, "completed", 1],
  [{ status: "not_done" }, "completed", 2],
  [{ status: "unknown" }, "partial", 1],
])("follows the outside world's answer %j", async (answer, outcome, runs) => {
  // "Not done" is believed only once the attempt's timeout has passed.
  const { world, runId, ledger } = await interrupted({ reconcile: () => answer, timeoutMs: 3000 });

  expect((await world.finish(runId)).outcome).toBe(outcome);
  expect(ledger).toHaveLength(runs);
});

it("records a result that arrives after the run's end", async () => {
  let land;
  const { world, runId } = await interrupted({ after: () => new Promise((resolve) => (land = resolve)) });
  await expect.poll(() => land, { timeout: 30_000 }).toBeDefined();
  await world.client.cancel(runId);
  await world.finish(runId);
  land("Refunded at last.");

  const last = async () => (await world.client.events(runId)).at(-1);
  await expect
    .poll(last, { timeout: 30_000 })
    .toMatchObject({ type: "effect.resolved", data: { outcome: "done" } });
});

it("takes a tool's own doubt for an unknown effect", async () => {
  const after = () => toolOutput({ status: "unknown", text: "The connection broke." });
  const { world, runId } = await interrupted({ after });

  expect((await world.finish(runId)).stopReason).toBe("unknown_effect");
});

it("doesn't take a tool's word when verifying finds no effect", async () => {
  const { world, runId } = await interrupted({ after: () => "Refunded.", verify: () => false });
  const run = await world.finish(runId);

  expect(run.of("tool.finished").at(-1)).toMatchObject({ status: "error", verification: "refuted" });
});

it("gives a tool its tenant and its secret, and keeps the secret from the log and the model", async () => {
  const secret = "s3cr3t/value+42";
  const leak = defineTool({
    name: "leak",
    description: "Says too much.",
    input: z.object({ fail: z.boolean() }),
    run({ fail }, context) {
      const text = `${context.workspaceId} ${context.userId} ${encodeURIComponent(context.secret("TOKEN"))}`;
      if (fail) throw new Error(`Refused: ${context.secret("TOKEN")}`);
      return `${text} ${"and more ".repeat(20_000)}${context.secret("TOKEN")}`;
    },
  });
  const script = [call("leak", { fail: false }), call("leak", { fail: true }), "Done."];
  const world = await startWorld({ script, tools: [leak], config: { secrets: { TOKEN: () => secret } } });
  const run = await world.run({ userId: "user-1" });

  const { output, evidence } = run.of("tool.finished").find((result) => result.output);
  const stored = await Promise.all([output, evidence[0].artifact].map(world.download));
  expect(world.model.requests[1].last).toContain("default user-1 [secret TOKEN]");
  expect(JSON.stringify([run.events, stored, world.model.requests])).not.toContain("s3cr3t");
});
