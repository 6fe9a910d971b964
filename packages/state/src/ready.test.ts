import { describe, expect, it } from "vitest";
import { headOf } from "./head.ts";
import { preview } from "./preview.ts";
import { nextDoomed, nextReady } from "./ready.ts";
import { began, ended, given, NOW, opened, planned, ran, stopping, task, workflow } from "./story.fixture.ts";
import { planIsSettled } from "./tasks.ts";

const diamond = [
  task("a"),
  task("b", { dependsOn: ["a"] }),
  task("c", { dependsOn: ["a"] }),
  task("d", { dependsOn: ["b", "c"] }),
];

describe("the next task to start", () => {
  const scoped = [
    task("a", { writeScope: ["src"] }),
    task("b", { writeScope: ["src/api/*.ts"] }),
    task("c", { writeScope: ["docs"] }),
  ];
  it.each([
    ["is one without dependencies", [workflow(diamond)], "a"],
    ["is none while they run", [workflow(diamond), began("a")], undefined],
    ["is the first that they have freed", [workflow(diamond), ran("a")], "b"],
    ["waits for the last of them", [workflow(diamond), ran("a"), ran("c"), began("b")], undefined],
    ["and then follows", [workflow(diamond), ran("a"), ran("c"), ran("b")], "d"],
    [
      "is none at the limit of concurrency",
      [workflow(diamond, { concurrency: 1 }), ran("a"), began("b")],
      undefined,
    ],
    ["overtakes one whose scope is held", [workflow(scoped), began("a")], "c"],
    ["is none after a stop", [workflow(diamond), stopping("cancelled")], undefined],
    ["is on a branch that a failure left alone", [workflow(diamond), ran("a"), ran("b", "failed")], "c"],
  ])("%s", (_, events, id) => {
    expect(nextReady(given(events))?.id).toBe(id);
  });

  it("builds on the work that a new plan keeps, and starts afresh what it doesn't", () => {
    const first = [opened(), planned(diamond, { version: 2 }), ran("a"), ran("b"), began("c")];
    expect(nextReady(given(first, planned(diamond, { version: 3, kept: ["a", "c"] })))?.id).toBe("b");
    const kept = given(first, planned(diamond, { version: 3, kept: ["a", "b", "c"] }));
    expect(nextReady(kept)).toBeUndefined();
    expect(nextReady(preview(kept, [ended("c")], NOW))?.id).toBe("d");
  });
});

describe("a failure", () => {
  it("is passed on, one task after the other, until the plan is settled", () => {
    let run = given(workflow(diamond), ran("a", "failed"));
    const blamed = [];
    for (let doomed = nextDoomed(run); doomed; doomed = nextDoomed(run)) {
      expect(planIsSettled(run)).toBe(false);
      blamed.push(`${doomed.task.id} for ${doomed.blocker.id}`);
      run = preview(run, [ended(doomed.task.id, "skipped")], NOW);
    }
    expect(blamed).toEqual(["b for a", "c for a", "d for b"]);
    expect(planIsSettled(run)).toBe(true);
  });
});

describe("a plan of 1,000 tasks", () => {
  /** How often the reducers and selectors look at a task, from the plan's start to its end. */
  function looksAt(tasks) {
    let looks = 0;
    const counted = (states) =>
      new Proxy(states, {
        get(target, key) {
          if (key === "with") return (position, state) => counted(target.with(position, state));
          if (/^\d/.test(String(key))) looks += 1;
          return target[key];
        },
      });
    const start = given(workflow(tasks));
    let run = { ...start, tasks: counted(start.tasks) };
    while (!planIsSettled(run)) {
      const next = nextReady(run);
      run = preview(run, [next ? began(next.id) : ended(run.queues.running[0])], NOW);
      headOf(run);
    }
    return looks;
  }
  const ids = (count) => Array.from({ length: count }, (_, index) => `t${index}`);

  it.each([
    ["side by side", (count) => ids(count).map((id) => task(id))],
    [
      "in a chain",
      (count) => ids(count).map((id, index) => task(id, { dependsOn: index > 0 ? [`t${index - 1}`] : [] })),
    ],
    [
      "that fan out and in",
      (count) => [
        task("first"),
        ...ids(count).map((id) => task(id, { dependsOn: ["first"] })),
        task("last", { dependsOn: ids(count) }),
      ],
    ],
  ])("%s costs about ten times one of 100", (_, plan) => {
    expect(looksAt(plan(1_000)) / looksAt(plan(100))).toBeLessThan(11);
  });
});
