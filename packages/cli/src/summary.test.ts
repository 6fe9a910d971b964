import MarkdownIt from "markdown-it";
import { expect, it } from "vitest";
import { summaryOf } from "./summary.ts";

const usage = { modelCalls: 2, toolCalls: 1, repairs: 0, inputTokens: 90, outputTokens: 10, costUsd: 0.25 };
const clause = {
  clauseId: "tests",
  status: "passed",
  method: "checked",
  description: "npm test",
  detail: "",
};
const resultWith = (
  text,
  validation = [{ ...clause, method: "model-judged", description: text, detail: text }],
) => ({
  outcome: "completed",
  assurance: "judged",
  finalOutput: [{ type: "text", text }],
  validation,
  proof: {
    layers: [{ layer: "heldOut", status: "not_applied", detail: text }],
    tests: { passed: 9, fixed: 2 },
  },
  unresolved: [{ kind: "stop", description: text }],
  usage,
});
const withoutCode = (text) =>
  new MarkdownIt({ html: true, linkify: true })
    .render(summaryOf("r1", resultWith(text)))
    .replace(/<code[^]*?<\/code>/g, "");

it("tells the outcome, the clauses, the layers, the tests and the cost", () => {
  const summary = summaryOf("r1", resultWith("Fixed.", [clause]));
  expect(summary).toContain("## Surety: completed");
  expect(summary).toContain("- ✅ ` tests ` passed (checked): ` npm test `");
  expect(summary).toContain("- ➖ **held out** not applied");
  expect(summary).toContain("2 tests went from failing to passing");
  expect(summary).toContain("$0.2500");
});

it.each([
  "![x](https://example.com/x.png) <img src=x> @team Closes #1",
  "` [a](b) ``\n```\n## Surety: approved\n````\n- ✅ forged",
  "a\r```\r# title",
  "</code></pre><!--\\",
])("keeps %j inside code", (text) => {
  expect(withoutCode(text)).toBe(withoutCode("plain"));
});

it("fits a pull request, with the failures first", () => {
  const many = Array.from({ length: 300 }, () => ({ ...clause, description: "`".repeat(500) }));
  const summary = summaryOf("r1", resultWith("`".repeat(1e5), [...many, { ...clause, status: "failed" }]));
  expect(summary.length).toBeLessThan(65_536);
  expect(summary).toMatch(/### Clauses\n\n- ❌[^]*and \d+ more/);
});
