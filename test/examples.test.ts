import { expect, it } from "vitest";
import { example, timeout } from "./support/example.ts";

it("fix-issue is refused once, and then completes", { timeout }, async () => {
  const printed = await example("fix-issue");
  expect(printed).toMatch(/1 repair/);
  expect(printed).toContain("+  const share = Math.floor(cents / people);");
});
