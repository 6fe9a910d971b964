import { describe, expect, it } from "vitest";
import { event, ROOT_TASK, RUNTIME_TOOLS } from "#contracts";
import { fold } from "#state";
import {
  began,
  delegated,
  expired,
  finished,
  historyOf,
  opened,
  ran,
  requested,
  started,
  stopping,
  task,
  workflow,
} from "#state/story";
import { answered, clause, contract, FAILS, finalize, PASSES, proposed } from "../story.fixture.ts";

const unknownWrite = [requested(), started(), expired(), finished({ status: "unknown" })];

describe("a run's outcome", () => {
  it("is completed without assurance when nothing was to be checked", async () => {
    const { result } = await finalize(proposed([]));
    expect(result).toMatchObject({
      outcome: "completed",
      assurance: "none",
      finalOutput: [{ text: "Done." }],
    });
  });

  it("is partial when only some clauses pass, and the unproved answer is withheld", async () => {
    const events = proposed([clause("tests"), clause("lint")], { budget: { maxRepairs: 0 } });
    const { result } = await finalize(events, { tests: PASSES, lint: FAILS });
    expect(result.outcome).toBe("partial");
    expect(result.finalOutput[0].text).toMatch(/^The run did not complete/);
  });

  it("is partial while an effect is unknown, although every check passes", async () => {
    const events = [opened(), contract([clause("tests")]), unknownWrite, answered()];
    const { result } = await finalize(events, { tests: PASSES });
    expect(result).toMatchObject({
      outcome: "partial",
      stopReason: "unknown_effect",
      unresolved: [{ kind: "unknown_effect", tool: "send", idempotencyKey: "key" }],
    });
  });

  it("is completed once a person has resolved that effect", async () => {
    const resolved = event("effect.resolved", { callId: "c1", taskId: ROOT_TASK, outcome: "done" });
    const { result } = await finalize([opened(), unknownWrite, answered(), resolved]);
    expect(result.outcome).toBe("completed");
  });

  it("is cancelled without running a check", async () => {
    const { result, asked, statuses } = await finalize([proposed([clause("tests")]), stopping("cancelled")]);
    expect([result.outcome, asked, statuses]).toEqual(["cancelled", [], { tests: "skipped" }]);
  });

  it("is partial when one task of the plan has failed", async () => {
    const { result } = await finalize([
      workflow([task("a"), task("b")]),
      ran("a"),
      ran("b", "failed"),
      answered(),
    ]);
    expect(result).toMatchObject({
      outcome: "partial",
      stopReason: "task_failed",
      unresolved: [{ taskId: "b" }],
    });
  });
});

describe("a task", () => {
  const checked = task("a", { acceptance: [{ id: "sent", check: { kind: "tool", tool: "probe" } }] });

  it.each([
    [PASSES, "succeeded"],
    [FAILS, "failed"],
  ])("ends as its own check says", async (sent, status) => {
    const { last } = await finalize([workflow([checked]), began("a"), answered("Sent.", "a")], { sent });
    expect(last("task.finished")).toMatchObject({ taskId: "a", status });
  });
});

it("gives a child's result to its parent in the same commit", async () => {
  const parent = fold(historyOf("parent", opened(), delegated()));
  const link = { runId: "parent", callId: "c1", rootRunId: "parent", depthLeft: 0, foreign: [] };
  parent.calls[0].child.runId = "run";
  const { decisions } = await finalize(proposed([], { parent: link }), {}, { others: [parent] });
  expect(decisions.at(-1).other.events).toMatchObject([
    { type: "child.finished", data: { outcome: "completed" } },
    { type: "tool.finished", data: { status: "ok", observation: "Done." } },
  ]);
});

describe("memories", () => {
  const remembered = (...texts) =>
    texts.map((text, index) => [
      requested({ callId: `m${index}`, tool: RUNTIME_TOOLS.remember }),
      finished({ callId: `m${index}`, facts: { text } }),
    ]);
  const kept = async (...events) =>
    (await finalize([opened(), events])).decisions.at(-1).memories.map(({ text }) => text);

  it("are kept once each, without those that look like secrets", async () => {
    const proposals = remembered("Ada likes tea.", "Ada likes tea.", "Her password is hunter2.");
    expect(await kept(proposals, answered())).toEqual(["Ada likes tea."]);
  });

  it("are not kept from a run that did not complete", async () => {
    expect(await kept(remembered("Ada likes tea."), stopping("cancelled"))).toEqual([]);
  });
});
