import { expect, it } from "vitest";
import { repeatsAfter } from "./repeats.ts";

const step = (tool, effect, result) => [
  { tool, arguments: {}, intent: { effect } },
  { status: "ok", observation: "", ...result },
];
const read = (observation = "same") => step("read", "read", { observation });
const write = (tool) => step(tool, "write");
const refused = (tool) => step(tool, "write", { status: "error" });
const exits = (tool) => step(tool, "write", { facts: { exitCode: 1 } });
const thrice = (steps) => [0, 1, 2].flatMap(steps);

it.each([
  ["a read with one result", thrice(() => [read()]), 3],
  ["a read whose result changes", thrice((n) => [read(`${n} done`)]), 1],
  ["a read after each new write", thrice((n) => [write(`edit ${n}`), read()]), 1],
  ["a failure between reads", thrice((n) => [read(`${n}`), exits("test")]), 3],
  ["two refusals in turn", thrice(() => [refused("a"), refused("b")]), 3],
  ["two failing commands in turn", thrice(() => [exits("a"), exits("b")]), 3],
  ["an edit that is undone and made again", thrice(() => [write("do"), write("undo")]), 3],
  ["a failure after each new command", thrice((n) => [exits(`edit ${n} && test`), exits("test")]), 1],
  ["a failure after each wait", thrice(() => [write("sleep"), exits("ping")]), 1],
])("counts the last call of %s", (_, steps, count) => {
  const repeats = steps.reduce((before, [call, result]) => repeatsAfter(before, call, result), []);

  expect(repeats[0].count).toBe(count);
});
