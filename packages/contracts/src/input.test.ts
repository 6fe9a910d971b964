import { expect, it } from "vitest";
import { parseDocument, parseUserData } from "#base";
import { deadlineMs, RunInput, SuccessContract } from "./index.ts";

const parse = (data) => parseUserData(RunInput, data, "RunInput");

it("takes snake_case and null for its own fields, and leaves a tool's arguments alone", () => {
  const task = { id: "a", kind: "tool", tool: "t", arguments: { order_id: null } };
  const written = {
    request: "Go",
    run_id: "r",
    locale: null,
    budget: { max_tokens: 5 },
    plan: { tasks: [{ ...task, depends_on: [] }] },
  };

  expect(parse(written)).toEqual({
    request: "Go",
    runId: "r",
    budget: { maxTokens: 5 },
    plan: { tasks: [{ ...task, dependsOn: [] }] },
  });
});

it.each([
  [{}, '"request" is missing'],
  [{ request: "Go", budgit: {} }, 'unknown field "budgit"'],
  [{ request: "Go", source: { repository: "a", branch: "b" } }, "the fields here are repository, ref."],
  [{ request: "Go", contract: { deliverables: [{ path: "a", note: "b" }] } }, "are path, description."],
  [{ request: "Go", runId: 7 }, "put 7 in quotes"],
  [{ request: "Go", runId: "a.b" }, '"runId"'],
  [{ request: "Go", runId: "a", run_id: "b" }, "two spellings"],
  [{ request: "Go", deadline: "2030-01-01 12:00" }, "ISO 8601 with an offset"],
  [{ request: "Go", contract: { protect: ["../x"] } }, "inside the folder"],
  [
    { request: "Go", contract: { acceptance: [{ id: "a", check: { kind: "command" } }] } },
    '"contract.acceptance[0].check.run" is missing',
  ],
  [{ request: JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`) }, "nests deeper than 64"],
])("names the fault in bad input %#", (data, named) => {
  expect(() => parse(data)).toThrow(named);
});

it("reads a deadline in seconds, milliseconds or ISO 8601", () => {
  expect(new Set([1_900_000_000, 1_900_000_000_000, "2030-03-18T01:46:40+08:00"].map(deadlineMs))).toEqual(
    new Set([1.9e12]),
  );
});

it("reads a contract as people save it, and names an ambiguous one", () => {
  const read = (text, encoding = "utf8") =>
    parseDocument(SuccessContract, Buffer.from(text, encoding), "c.yaml");

  expect(read("\ufeff# 说明\r\nnon_goals: [重写]\r\ngoal: 修复\r\n")).toEqual(
    read('{"goal":"修复","nonGoals":["重写"]}'),
  );
  expect(() => read("goal: a\ngoal: b\n")).toThrow(/c\.yaml.*unique.*line 2/);
  expect(() => read("goal: café\n", "latin1")).toThrow("Save it as UTF-8");
});
