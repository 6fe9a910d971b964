import { expect, it } from "vitest";
import { event, ROOT_TASK } from "#contracts";
import { approvalRequested, asked, given, NOW, opened, requested, started, stopping } from "#state/story";
import { tick } from "./timers.ts";

const after = (ms, run, ...silent) =>
  tick(run, NOW + ms, (id) => (silent.includes(id) ? "silent" : "steady"));
const held = given(opened(), requested(), started());

it("leaves an attempt with a slow worker until its timeout and a margin have passed", () => {
  expect(after(64_999, held, "another")).toEqual([]);
  expect(after(65_000, held)).toMatchObject([
    { type: "attempt.expired", data: { attempt: 1, reason: "timeout" } },
  ]);
});

it("takes it from a silent worker at once", () => {
  expect(after(0, held, "executor")).toMatchObject([
    { type: "attempt.expired", data: { reason: "worker_silent" } },
  ]);
});

it("fails a silent planner's request, and sets a timer for the retry", () => {
  const failed = after(0, given(opened(), asked()), "planner");
  expect(failed).toMatchObject([
    { type: "model.failed", data: { error: { code: "interrupted" }, retryAt: NOW + 500 } },
  ]);

  const waiting = given(opened(), asked(), failed);
  expect(after(499, waiting)).toEqual([]);
  expect(after(500, waiting)).toEqual([event("timer.fired", { timer: "request", taskId: ROOT_TASK })]);
});

it("stops a run at its deadline, also one that is winding down for its budget, but not a cancelled one", () => {
  const input = { deadline: NOW + 1_000 };
  const stop = [{ type: "run.stopping", data: { reason: "deadline" } }];
  expect(after(999, given(opened(input)))).toEqual([]);
  expect(after(1_000, given(opened(input)))).toMatchObject(stop);
  expect(after(1_000, given(opened(input), stopping("max_tokens")))).toMatchObject(stop);
  expect(after(1_000, given(opened(input), stopping("cancelled")))).toEqual([]);
});

it("ends what is still held when the grace after a cancellation is over", () => {
  const run = given(opened(), requested(), started(), stopping("cancelled"));
  expect(after(10_000, run)).toMatchObject([{ data: { timer: "grace" } }, { data: { reason: "aborted" } }]);
});

it("lets an approval expire, unless it was decided", () => {
  const waiting = [opened(), requested(), approvalRequested({ expiresAt: NOW + 1_000 })];
  const approved = event("approval.decided", { callId: "c1", decision: "approve", by: "ada" });
  expect(after(1_000, given(waiting))).toMatchObject([{ data: { decision: "expired" } }]);
  expect(after(1_000, given(waiting, approved))).toEqual([]);
});
