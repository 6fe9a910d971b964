import { expect, it } from "vitest";
import { Progress } from "./progress.ts";

const requested = (tool, args) => [
  "tool.requested",
  { callId: "c1", origin: "model", tool, arguments: args },
];
const finished = (observation, facts) => [
  "tool.finished",
  { callId: "c1", status: "ok", observation, facts },
];

function told(...events) {
  const progress = new Progress();
  const lines = events.flatMap(([type, data]) => progress.linesFor({ type, data }));
  return lines.map((line) =>
    line
      .map((part) => part.text ?? part)
      .join("")
      .trim(),
  );
}

it("shows the tests that a command failed, rather than its totals", () => {
  const output = "exit code 1\nok 1 - adds\nnot ok 2 - splits\n# pass 1\n# fail 1\n";
  expect(told(requested("shell", { command: "node --test" }), finished(output, { exitCode: 1 }))).toEqual([
    "→ shell node --test",
    "✗ exit code 1",
    "│ not ok 2 - splits",
  ]);
});

it("names a failed test once, though the runner's summary repeats it", () => {
  const output = "exit code 1\n  ✖ splits (2ms)\nℹ fail 1\n✖ failing tests:\n✖ splits (2ms)\n";
  const lines = told(requested("shell", { command: "node --test" }), finished(output, { exitCode: 1 }));
  expect(lines.slice(2)).toEqual(["│ ✖ splits (2ms)"]);
});

it("says that an effect was reconciled, so that it is not taken for a second one", () => {
  const [type, data] = finished("Paid.");
  expect(told(requested("refund", {}), [type, { ...data, verification: "reconciled" }]).at(-1)).toBe(
    "✓ reconciled, not run again: Paid.",
  );
});

it("quotes the answer that was refused, and not another task's", () => {
  const answer = (taskId, text) => ["model.responded", { taskId, text, calls: [] }];
  const refusal = ["validation.failed", { taskId: "a", results: [{ clauseId: "paid", status: "failed" }] }];
  expect(told(answer("a", "I paid."), answer("b", "I read."), refusal)).toEqual([
    "│ I paid.",
    "Refused: paid failed.",
  ]);
});

it("names a route once, whoever chose it", () => {
  const byRule = ["route.decided", { name: "bugs", by: "rule", reason: 'Route "bugs" applies.' }];
  const byModel = ["route.decided", { name: "bugs", by: "model", reason: "It is a bug." }];
  expect(told(byRule, byModel)).toEqual(['Route "bugs" applies.', "Route bugs: It is a bug."]);
});

it("shows the last lines of any other failure, and none of a success", () => {
  const make = requested("shell", { command: "make" });
  const failure = finished("exit code 2\n1\n2\n3\n4\n5\n6\n", { exitCode: 2 });
  expect(told(make, failure).slice(2)).toEqual(["│ 2", "│ 3", "│ 4", "│ 5", "│ 6"]);
  expect(told(make, finished("exit code 0\nBuilt.", { exitCode: 0 }))).toHaveLength(2);
});

it("tells a plan by its tasks, and not by the end of the call that wrote it", () => {
  const plan = ["plan.committed", { version: 2, callId: "c1", tasks: [{ id: "read" }, { id: "write" }] }];
  const lines = told(requested("update_plan", {}), plan, finished("Some tasks have not ended yet."));
  expect(lines.slice(1)).toEqual(["Plan of 2 tasks: read, write"]);
});
