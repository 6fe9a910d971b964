import { expect, it } from "vitest";
import { z } from "zod";
import { defineTool } from "#contracts";
import { verdictOn } from "../attempt/verdict.ts";
import { prepareArguments } from "./arguments.ts";
import { rulingOn } from "./policy.ts";

const never = () => new Promise(() => {});
/** Every time limit passes as soon as nothing else is left to do. */
const hasty = {
  now: () => 0,
  after(_, late) {
    const timer = setImmediate(() => late());
    return () => clearImmediate(timer);
  },
};

function jobWith({ hooks, ...settings }) {
  return {
    executor: { runtime: { clock: hasty }, workspaces: {} },
    run: { input: {}, unknown: [], counts: { children: 0 }, plan: { version: 1 }, tasks: {} },
    agent: { definition: {}, middleware: [{ name: "house", ...hooks }] },
    call: { origin: "model", arguments: {} },
    tool: defineTool({
      name: "pay",
      description: "",
      input: z.object({}),
      effect: "read",
      run() {},
      ...settings,
    }),
    args: {},
  };
}

it.each([
  ['middleware "house"', prepareArguments, { hooks: { beforeTool: never } }],
  ["the schema of pay", prepareArguments, { input: z.object({}).refine(never) }],
  ["the approval rule of pay", rulingOn, { approval: never }],
])("gives up on %s when it never answers", async (what, stage, settings) => {
  await expect(stage(jobWith(settings))).rejects.toThrow(`${what} failed: it gave no answer within 60 s`);
});

it("waits for an approval rule's answer", async () => {
  expect((await rulingOn(jobWith({ approval: async () => false }))).decision).toBe("allow");
  expect((await rulingOn(jobWith({ approval: async () => true }))).decision).toBe("ask");
});

it.each([
  ["9007199254740993", 9007199254740992, false],
  ["0.10000000000000000001", 0.1, false],
  ["12.50", 12.5, true],
  ["9007199254740993", "9007199254740993", true],
])("compares the cell %s with %j by all its digits", (cell, equals, passed) => {
  const output = { status: "ok", text: "", value: { rowCount: 1, rows: [{ cell }] } };
  expect(verdictOn({ kind: "sql", equals }, output).passed).toBe(passed);
});
