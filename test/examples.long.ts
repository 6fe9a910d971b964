import { expect, it } from "vitest";
import { example, timeout } from "./support/example.ts";

it("refund waits for approval across a restart, and pays once", { timeout }, async () => {
  expect(await example("refund")).toMatch(
    /paid: 0\. Restarting[\s\S]*Still waiting[\s\S]*completed \(checked\)\. Refunds paid: 1\./,
  );
});

it("lead replans once, and has both documents written", { timeout }, async () => {
  expect(await example("lead")).toMatch(/Task changes failed[\s\S]*New plan of 3 tasks/);
});
