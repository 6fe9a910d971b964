import { describe, expect, it } from "vitest";
import {
  accepted,
  expired,
  given,
  NOW,
  opened,
  planned,
  ran,
  requested,
  started,
  stopping,
  task,
  workflow,
} from "#state/story";
import { closeCall, schedule } from "./tasks.ts";

const told = (run, workspace?) =>
  schedule(run, workspace, NOW).events.map(
    ({ type, data }) => `${data.taskId ?? type} ${data.status ?? data.reason ?? data.id ?? "starts"}`,
  );

describe("scheduling", () => {
  it("starts the run and as many tasks as may be at work, in one commit", () => {
    const tasks = [task("a"), task("b"), task("c")];
    expect(told(given(accepted({ workflow: tasks }), planned(tasks, { concurrency: 2 })))).toEqual([
      "@root starts",
      "a starts",
      "b starts",
    ]);
  });

  it("passes a failure on to all below it, and lets an independent branch go on", () => {
    const tasks = [task("a"), task("b", { dependsOn: ["a"] }), task("c", { dependsOn: ["b"] }), task("d")];
    const run = given(workflow(tasks), ran("a", "failed"));
    expect(told(run)).toEqual(["b skipped", "c skipped", "d starts"]);
  });

  it("cancels what is queued when the run stops", () => {
    const tasks = [task("a"), task("b", { dependsOn: ["a"] })];
    expect(told(given(workflow(tasks), stopping("deadline")))).toEqual(["a cancelled", "b cancelled"]);
  });

  it("has a run queue for a place where its workspace has a limit, but not a child, whose root holds one", () => {
    expect(told(given(accepted(), planned([])), { concurrency: 3 })).toEqual(["lock.requested slot"]);
    const child = given(accepted({ parent: { runId: "above" } }), planned([]));
    expect(told(child, { concurrency: 3 })).toEqual(["@root starts"]);
  });

  it("fails a task whose own budget is empty, and stops the run when the run's is", () => {
    expect(told(given(workflow([task("a", { budget: { maxToolCalls: 0 } }), task("b")])))).toEqual([
      "a failed",
      "b starts",
    ]);
    expect(told(given(workflow([task("a")], { budget: { maxToolCalls: 0 } })))).toEqual([
      "run.stopping max_tool_calls",
      "a cancelled",
    ]);
  });
});

describe("a call that a stop leaves open", () => {
  const lost = (effect) => [started({ effect }), expired({ reason: "aborted" })];
  it.each([
    ["is cancelled if it never began", [], "cancelled"],
    ["is cancelled if it only read", lost("read"), "cancelled"],
    ["is unknown if it may have taken effect", lost("write"), "unknown"],
    ["even if it is idempotent, since nothing runs again", lost("idempotent"), "unknown"],
  ])("%s", (_, events, status) => {
    const run = given(opened(), requested(), events, stopping("cancelled"));
    expect(closeCall(run, "c1").events).toMatchObject([{ type: "tool.finished", data: { status } }]);
  });
});
