import { describe, expect, it } from "vitest";
import { event, ROOT_TASK } from "#contracts";
import { approvalRequested, finished, opened, requested, started } from "#state/story";
import { answered, clause, contract, finalize } from "../story.fixture.ts";

const REFUTED = { status: "error", verification: "refuted" };

function refund(callId, args, result?, approvedBy?) {
  const approval = [
    approvalRequested({ callId }),
    event("approval.decided", { callId, decision: "approve", by: approvedBy }),
  ];
  return [
    requested({ callId, tool: "refund", arguments: args }),
    approvedBy ? approval : [],
    started({ callId }),
    finished({ callId, ...result }),
  ];
}

const after = (calls, ...checks) =>
  finalize([
    opened(),
    contract(checks.map((check) => clause("paid", { kind: "calls", tool: "refund", ...check }))),
    calls,
    answered(),
  ]);

describe("a calls check", () => {
  const calls = [
    refund("c1", { order: { id: "A-1" }, cents: 500 }, {}, "ada"),
    refund("c2", { order: { id: "A-2" }, cents: 20 }),
    refund("c3", { order: { id: "B-1" }, cents: 900 }, { status: "error" }),
  ];

  it.each([
    [{}, "passed"],
    [{ count: 2 }, "passed"],
    [{ count: 1 }, "failed"],
    [{ tool: "ref*", arguments: { "order.id": "A-*", cents: { above: 100 } }, count: 1 }, "passed"],
    [{ arguments: { "order.id": "B-1" } }, "failed"],
    [{ arguments: { "order.id": "B-1" }, count: 0 }, "passed"],
    [{ arguments: { cents: 500 }, approved: true }, "passed"],
    [{ arguments: { cents: 20 }, approved: true }, "failed"],
    [{ approved: false, count: 0 }, "failed"],
  ])("%j has %s", async (check, status) => {
    expect((await after(calls, check)).statuses.paid).toBe(status);
  });

  it("sends the model back for a missing call", async () => {
    expect((await after([], {})).last("validation.failed").feedback).toContain("0 successful calls match");
  });

  it("asks for no repair after a call too many, or one that may have happened", async () => {
    expect((await after(calls, { count: 1 })).result.outcome).toBe("failed");
    const unknown = await after(refund("c1", {}, { status: "unknown" }), {});
    expect(unknown.result.stopReason).toBe("unknown_effect");
  });

  it("doesn't vouch for a count that an unknown effect may exceed", async () => {
    expect((await after(refund("c1", {}, { status: "unknown" }), { count: 0 })).statuses.paid).toBe("failed");
  });

  it("counts a call that a person found to be done", async () => {
    const resolved = {
      callId: "c1",
      taskId: ROOT_TASK,
      tool: "refund",
      outcome: "done",
      by: "ada",
      observation: "",
    };
    const { result } = await finalize([
      opened(),
      contract([clause("paid", { kind: "calls", tool: "refund", count: 1 })]),
      refund("c1", {}, { status: "unknown" }),
      answered(),
      event("effect.resolved", resolved),
    ]);
    expect(result.outcome).toBe("completed");
  });
});

describe("a write whose verify says no", () => {
  it("keeps the run from completing, whatever other calls succeed", async () => {
    const { result } = await after([refund("c1", { order: "A" }, REFUTED), refund("c2", { order: "B" })]);
    expect(result).toMatchObject({
      outcome: "failed",
      unresolved: [{ clauseId: "@effects", description: expect.stringContaining("call c1 of refund") }],
    });
  });

  it("is made good by the same call, once that succeeds", async () => {
    const { result } = await after([refund("c1", { order: "A" }, REFUTED), refund("c2", { order: "A" })]);
    expect(result).toMatchObject({ outcome: "completed", unresolved: [] });
  });
});
