import { describe, expect, it } from "vitest";
import { BASELINE, event, INSPECT, SURVEY } from "#contracts";
import { finished, opened, requested, stopping } from "#state/story";
import { answered, clause, contract, FAILS, finalize, PASSES, proposed, scanned } from "../story.fixture.ts";

const NO_REPAIRS = { budget: { maxRepairs: 0 } };
const judged = (id, more?) => clause(id, { kind: "judge", statement: "It is polite.", ...more });
const confirmed = (id) => clause(id, { kind: "human", question: "Ship it?" });

describe("a round of checks", () => {
  it("completes the run when every clause passes, in the commit of its verdict", async () => {
    const { result, decisions } = await finalize(proposed([clause("tests"), clause("lint")]), {
      tests: PASSES,
      lint: PASSES,
    });
    expect(result).toMatchObject({ outcome: "completed", assurance: "checked", unresolved: [] });
    expect(decisions.at(-1).events.map(({ type }) => type)).toEqual([
      "validation.passed",
      "task.finished",
      "run.finished",
    ]);
  });

  it("gives no verdict while a check is open", async () => {
    const { result, asked } = await finalize(proposed([clause("tests"), clause("lint")]), { tests: PASSES });
    expect([result, asked]).toEqual([undefined, ["tests", "lint"]]);
  });

  it("sends a failure back to the model, with the check's output", async () => {
    const { result, last } = await finalize(proposed([clause("tests")]), { tests: FAILS });
    expect(result).toBeUndefined();
    expect(last("validation.failed").feedback).toContain("1 test failed");
  });

  it("ends the run on a failure when no repair is left", async () => {
    const { result } = await finalize(proposed([clause("tests")], NO_REPAIRS), { tests: FAILS });
    expect(result).toMatchObject({
      outcome: "failed",
      unresolved: [{ kind: "stop" }, { clauseId: "tests" }],
    });
  });

  it("does not take a call's success for a verdict, and asks for no repair of a broken check", async () => {
    const { result } = await finalize(proposed([clause("tests")]), { tests: { observation: "All passed!" } });
    expect(result).toMatchObject({ outcome: "failed", stopReason: "validation_failed" });
  });

  it("lets the model repair a check that timed out", async () => {
    const { last } = await finalize(proposed([clause("tests")]), { tests: { status: "timeout" } });
    expect(last("validation.failed").feedback).toBeDefined();
  });

  it("runs the checks, then asks a model, blind first, and then a person", async () => {
    const clauses = [
      confirmed("person"),
      judged("sees", { seesAnswer: true }),
      judged("blind"),
      clause("tests"),
    ];
    const results = { person: PASSES, sees: PASSES, blind: PASSES, tests: PASSES };
    const { asked, result } = await finalize(proposed(clauses), results);
    expect([asked, result.assurance]).toEqual([["tests", "blind", "sees", "person"], "judged"]);
  });

  it("asks neither a model nor a person once a check has failed", async () => {
    const clauses = [judged("polite"), confirmed("person"), clause("tests")];
    const { asked, statuses } = await finalize(proposed(clauses), { tests: FAILS });
    expect(asked).toEqual(["tests"]);
    expect(statuses).toMatchObject({ tests: "failed", polite: "skipped", person: "skipped" });
  });

  it("still checks a run that is out of budget, which can't complete", async () => {
    const spent = [opened(), contract([clause("tests")]), stopping("max_tokens")];
    const { result, statuses } = await finalize(spent, { tests: PASSES });
    expect([result.outcome, result.stopReason, statuses.tests]).toEqual(["partial", "max_tokens", "passed"]);
  });

  it.each([
    ['{"total":3}', "passed"],
    ['{"total":"three"}', "failed"],
    ["The total is 3.", "failed"],
  ])("holds the answer %s against the agent's output schema", async (text, status) => {
    const output = { type: "object", properties: { total: { type: "number" } } };
    const { statuses } = await finalize([opened(), answered(text)], {}, { definition: { output } });
    expect(statuses["@output"]).toBe(status);
  });
});

describe("in a folder", () => {
  const PROTECTED = { kind: "protect", source: "caller", globs: ["test/**"] };
  const runtimeCall = (callId, tool, facts) => [
    requested({ callId, tool, origin: "runtime" }),
    finished({ callId, facts }),
  ];
  const edited = (guards = [], input?) => [
    opened(input),
    runtimeCall("survey", SURVEY, { alwaysProtected: [] }),
    contract([clause("tests")], guards),
    event("baseline.requested", {}),
    runtimeCall("baseline", BASELINE, { snapshot: "before" }),
    event("baseline.recorded", {}),
    answered(),
  ];

  it("the checks run between two scans", async () => {
    const { asked, result } = await finalize(edited(), { tests: PASSES, [INSPECT]: scanned() });
    expect([asked, result.outcome]).toEqual([[INSPECT, "tests", INSPECT], "completed"]);
  });

  it("a change to a protected file fails the run, and no check is run on it", async () => {
    const results = { tests: PASSES, [INSPECT]: scanned({ violations: [["test/a.js"]] }) };
    const { asked, result, statuses } = await finalize(edited([PROTECTED], NO_REPAIRS), results);
    expect([asked, result.outcome, statuses["@protect:caller"]]).toEqual([[INSPECT], "failed", "failed"]);
  });

  it("a stray file fails the round although the checks pass", async () => {
    const { statuses } = await finalize(edited(), {
      tests: PASSES,
      [INSPECT]: scanned({ strays: ["a.orig"] }),
    });
    expect(statuses).toMatchObject({ tests: "passed", "@strays": "failed" });
  });

  it("a scan that fails proves nothing", async () => {
    const { result } = await finalize(edited(), { tests: PASSES, [INSPECT]: { status: "error" } });
    expect(result.outcome).toBe("failed");
  });

  it("a round is repeated when a file changed under its checks", async () => {
    const scans = [scanned(), scanned({ disturbed: ["a.js"] }), scanned(), scanned()];
    const { last, result } = await finalize(edited(), { tests: PASSES, [INSPECT]: scans });
    expect([last("validation.voided").round, last("validation.passed").round]).toEqual([1, 2]);
    expect(result.outcome).toBe("completed");
  });

  it("files that change in every round fail the third", async () => {
    const results = { tests: PASSES, [INSPECT]: scanned({ disturbed: ["a.js"] }) };
    const { last, statuses } = await finalize(edited(), results);
    expect([last("validation.failed").round, statuses["@steady"]]).toEqual([3, "failed"]);
  });
});
