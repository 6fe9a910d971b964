import { expect, it } from "vitest";
import { BASELINE, event, SURVEY } from "#contracts";
import { finished, opened, requested } from "#state/story";
import { clause, contract, FAILS, finalize, PASSES } from "./story.fixture.ts";

const SNAPSHOT = { facts: { snapshot: "before" } };

/** A run in a folder that is about to make its first change. Its check must fail before that. */
const aboutToWrite = [
  opened(),
  requested({ callId: "survey", tool: SURVEY, origin: "runtime" }),
  finished({ callId: "survey", facts: { alwaysProtected: [] } }),
  contract([clause("bug", undefined, { failsFirst: true })]),
  event("baseline.requested", {}),
];

it("sees the check fail, and then records the folder with whatever the check wrote", async () => {
  const { asked, run } = await finalize(aboutToWrite, { bug: FAILS, [BASELINE]: SNAPSHOT });
  expect([asked, run.baseline.recorded, run.stopping]).toEqual([["bug", BASELINE], true, undefined]);
});

it.each([
  ["the check passes already", { bug: PASSES }, "check_passed_first"],
  ["the check can't be carried out", { bug: { status: "error" } }, "setup_failed"],
  ["the folder can't be recorded", { bug: FAILS, [BASELINE]: { status: "error" } }, "setup_failed"],
])("fails the run before any work when %s", async (_, results, stopReason) => {
  const { result } = await finalize(aboutToWrite, results);
  expect(result).toMatchObject({ outcome: "failed", stopReason });
});
