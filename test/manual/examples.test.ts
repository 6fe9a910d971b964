import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { createProgram } from "../../packages/cli/src/program.ts";
import { parseAgent, RunInput } from "../../packages/contracts/src/index.ts";
import { parseTasks } from "../../packages/evals/src/index.ts";
import { freshFolder, writeFolder } from "../support/fresh.ts";
import { type Block, blocksIn } from "./pages.ts";

const FRAGMENTS_MAY_USE = `import { anthropic, defineAgent, defineConfig, defineTool, fromAiSdk, openai, toolOutput, waitForSignal, z } from "surety"; import type { AgentLoader, AgentParts, Config } from "surety";`;

/** A block without imports is a fragment: statements, or fields of an agent or a config. Its lines keep their numbers. */
function moduleOf({ content }: Block) {
  if (/^import /m.test(content)) return content;
  if (!/^\w+: /.test(content)) return `${FRAGMENTS_MAY_USE}${content}`;
  return `${FRAGMENTS_MAY_USE}({ ${content} }) satisfies Partial<AgentParts> | Config;`;
}

/** A file that a page names lies beside that page's other files, which may import it. */
function pathOf({ place, file, language }: Block) {
  const [page, line] = place.split(":");
  return `${page}/${file ?? `line-${line}.${language}`}`;
}

it("every example and starting point compiles against the package's types", () => {
  const blocks = blocksIn("ts", "tsx", "js");
  const compilerOptions = {
    module: "nodenext",
    target: "es2023",
    lib: ["es2023", "dom"],
    types: ["node"],
    jsx: "react-jsx",
    strict: true,
    noImplicitAny: false,
    checkJs: true,
    skipLibCheck: true,
    noEmit: true,
  };
  const home = writeFolder(freshFolder(), {
    ...Object.fromEntries(blocks.map((block) => [pathOf(block), moduleOf(block)])),
    "stand-ins.d.ts": readFileSync("test/manual/stand-ins.d.ts"),
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({
      compilerOptions,
      include: ["**/*", resolve("starters/*/surety.config.mjs")],
    }),
  });
  mkdirSync(join(home, "node_modules"));
  symlinkSync(resolve("."), join(home, "node_modules/surety"));
  for (const name of readdirSync("node_modules").filter((name) => name !== "surety"))
    symlinkSync(resolve("node_modules", name), join(home, "node_modules", name));

  const tsc = spawnSync(process.execPath, [resolve("node_modules/typescript/bin/tsc")], { cwd: home });
  expect({ errors: String(tsc.stdout), status: tsc.status }).toEqual({ errors: "", status: 0 });
  expect(blocks.length).toBeGreaterThan(20);
});

it("every YAML example is something that Surety takes, unless it is marked foreign", () => {
  const asField = (name: string) => (data) => RunInput.parse({ request: "Go.", [name]: data });
  const readers = [
    ...["contract", "plan", "stubs"].map(asField),
    (data) => RunInput.parse(data),
    (data) => parseAgent({ ...data, version: data.version?.toString() }, "agent"),
    (data) => parseTasks(Buffer.from(JSON.stringify(data)), "evals.yaml"),
  ];
  const fits = (data) =>
    readers.some((read) => {
      try {
        return read(data);
      } catch {
        return false;
      }
    });
  const misfits = blocksIn("yaml").filter(({ content, marks }) => {
    const data = parse(content);
    return !marks.includes("foreign") && !fits(data);
  });
  expect(misfits.map(({ place }) => place)).toEqual([]);
  expect(fits({ aceptance: [] })).toBe(false);
});

it("every JSON example parses", () => {
  for (const { content, place } of blocksIn("json")) expect(() => JSON.parse(content), place).not.toThrow();
});

it("every shell example parses, and names only commands and flags that exist", () => {
  const program = createProgram();
  function unknownIn(line: string) {
    const words = line.split(/\s+/);
    let command: Command = program;
    for (const word of words) command = command.commands.find((each) => each.name() === word) ?? command;
    const isFlag = (word: string) =>
      command.options.some(({ long, short }) => word === long || word === short);
    return command === program ? [line] : words.filter((word) => /^--?\w/.test(word) && !isFlag(word));
  }
  expect(unknownIn("agents publish --activat")).toEqual(["--activat"]);

  for (const { content, place } of blocksIn("sh")) {
    expect(String(spawnSync("bash", ["-n"], { input: content }).stderr), place).toBe("");
    const bare = content.replaceAll("\\\n", " ").replaceAll(/"[^"\n]*"|'[^'\n]*'|#.*/g, "");
    const lines = [...bare.matchAll(/(?:^|&& |npx |=\S* )surety ([a-z][^&|;\n]*)/gm)];
    expect(
      lines.flatMap(([, line]) => unknownIn(line)),
      place,
    ).toEqual([]);
  }
});
