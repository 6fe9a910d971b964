import { expect, it } from "vitest";
import { z } from "zod";
import { recover, recoveryOf } from "./recover.ts";

function after({
  effect = "write",
  confined = false,
  canReconcile = false,
  stopped = false,
  failedReconciles = 0,
  ...call
}) {
  const interrupted = {
    tool: "refund",
    origin: "model",
    runs: 1,
    intent: { effect, confined },
    lost: { failedReconciles },
    ...call,
  };
  const recovery = recoveryOf(interrupted, { canReconcile, stopped });
  return recovery.status ?? recovery;
}

it.each([
  ["a read", { effect: "read" }, "run_again"],
  ["an idempotent call", { effect: "idempotent" }, "run_again"],
  ["a write", {}, "unknown"],
  ["a write that can reconcile", { canReconcile: true }, "reconcile"],
  ["a write that is proved not done", { canReconcile: true, notDone: true }, "run_again"],
  ["a write whose reconciling keeps failing", { canReconcile: true, failedReconciles: 5 }, "unknown"],
  ["a write confined to the folder", { confined: true }, "interrupted"],
  ["a confined check", { confined: true, origin: "check" }, "run_again"],
  ["a read that keeps being interrupted", { effect: "read", runs: 5 }, "interrupted"],
  ["a read whose executor died while it ran alone", { effect: "read", crashes: { count: 3 } }, "interrupted"],
  ["an idempotent call of a stopped run", { effect: "idempotent", stopped: true }, "unknown"],
  ["a stopped run's write that can reconcile", { canReconcile: true, stopped: true }, "reconcile"],
])("after the interruption of %s", (_, call, expected) => {
  expect(after(call)).toBe(expected);
});

it("reports a write as unknown when its schema no longer takes its arguments", async () => {
  const call = { callId: "c1", taskId: "@root", tool: "refund", origin: "model", runs: 1, lost: {} };
  const intent = { effect: "write", arguments: {} };
  const tool = { input: z.object({}).refine(() => false), reconcile() {} };
  const { events } = await recover({
    run: { tasks: [{ id: "@root" }] },
    call: { ...call, intent },
    tool,
  });
  expect(events).toMatchObject([{ type: "tool.finished", data: { status: "unknown" } }]);
});
