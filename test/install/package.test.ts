import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { loadProject } from "../../packages/host/src/index.ts";
import { freePort } from "../../packages/stack/src/index.ts";
import { call, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshDatabase, freshFolder, freshNats } from "../support/fresh.ts";
import { INHERITED, launch, writeConfig } from "../support/stack.ts";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const home = freshFolder();
const node = async (args, env) =>
  (await promisify(execFile)(process.execPath, args, { cwd: home, env: { ...INHERITED, ...env } })).stdout;
const firstExampleIn = (page, language) =>
  new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(readFileSync(page, "utf8"))[1];

/** An install without the registry: only the files that are published, and only the dependencies that are declared. */
beforeAll(() => {
  for (const path of ["package.json", ...manifest.files]) {
    cpSync(path, join(home, "node_modules/surety", path), { recursive: true });
  }
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
    const link = join(home, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve("node_modules", name), link);
  }
});

it("loads every entry point and the command, outside the checkout", async () => {
  const entries = Object.keys(manifest.exports).filter((entry) => !entry.endsWith(".json"));
  const imports = entries.map((entry) => `await import("surety${entry.slice(1)}");`).join("");
  expect(await node(["--input-type=module", "-e", `${imports} console.log("Loaded.")`])).toBe("Loaded.\n");
  expect(await node(["node_modules/surety/bin/surety.js", "--version"])).toBe(`${manifest.version}\n`);
});

it("runs the program in docs/agents.md, which has at most 15 lines and ends by itself", async () => {
  const model = await startScriptedModel([
    call("weather", { city: "Oslo" }),
    ({ results }) => say(results[0]),
  ]);
  onTestFinished(() => model.close());
  const program = firstExampleIn("docs/agents.md", "js");
  writeFileSync(join(home, "program.mjs"), program);
  expect(await node(["program.mjs"], { OPENAI_BASE_URL: model.url })).toBe("completed Sunny in Oslo.\n");
  expect(program.trimEnd().split("\n").length).toBeLessThanOrEqual(15);
});

it("compiles the manual's programs strictly, with the package's own types, and no misspelling of them", async () => {
  const typed = firstExampleIn("docs/agents.md", "ts");
  const entries = Object.keys(manifest.exports).filter((entry) => !entry.endsWith(".json"));
  const sound = {
    typed,
    first: `${firstExampleIn("docs/agents.md", "js")} (await runner.run("guide", undefined, "Hi.")).finalOutput[0].text;`,
    config: firstExampleIn("docs/config.md", "ts"),
    entries: entries.map((entry) => `import "surety${entry.slice(1)}";`).join(""),
    names: `import { defineAgent, defineConfig } from "surety";
      const agents = [defineAgent({ id: "a", model: "main", instructions: "Hi.", tools: ["shell"] })];
      defineConfig({ agents }).agents?.[0].instructions;`,
  };
  const misspelt = {
    output: typed.replace("output?.reply", "output?.repyl"),
    given: typed.replace('{ customerId: "c7" }', '{ customerID: "c7" }'),
    absent: typed.replace(', { context: { customerId: "c7" } }', ""),
    read: typed.replace("context.customerId", "context.customer"),
    field: typed.replace("tools: [orders]", "tool: [orders]"),
    mixed: typed.replace("tools: [orders]", 'tools: ["orders"]'),
  };
  const sources = Object.entries({ ...sound, ...misspelt });
  for (const [name, source] of sources) writeFileSync(join(home, `${name}.mts`), source);

  const tsc = [resolve("node_modules/typescript/bin/tsc"), "--strict", "--noEmit", "--module", "nodenext"];
  const { stdout } = await node([...tsc, ...sources.map(([name]) => `${name}.mts`)]).catch((error) => error);
  expect(stdout).toContain("'tool' does not exist");
  const faulty = new Set(stdout.match(/^\S+(?=\(\d+,\d+\): error)/gm));
  expect([...faulty].sort(), stdout).toEqual(
    Object.keys(misspelt)
      .map((name) => `${name}.mts`)
      .sort(),
  );
});

it("loads the config in docs/config.md", async () => {
  const project = await loadProject(writeConfig(firstExampleIn("docs/config.md", "ts")));
  expect(project.defaultAgent).toBe("support");
});

it("serves the console, with every file that its page names", async () => {
  const [databaseUrl, nats, model] = await Promise.all([
    freshDatabase(),
    freshNats(),
    startScriptedModel([]),
  ]);
  onTestFinished(() => Promise.all([nats.stop(), model.close()]));
  const port = await freePort();
  const gateway = launch(["serve", "gateway", "--port", String(port)], {
    bin: join(home, "node_modules/surety/bin/surety.js"),
    cwd: home,
    env: {
      DATABASE_URL: databaseUrl,
      NATS_URL: nats.url,
      OPENAI_BASE_URL: model.url,
      SURETY_API_KEY: "key",
      SURETY_DATA_DIR: freshFolder(),
    },
  });
  onTestFinished(() => gateway.stop());
  await gateway.printed(/"Ready"/);

  const url = `http://127.0.0.1:${port}/console/`;
  const named = [...(await (await fetch(url)).text()).matchAll(/(?:src|href)="(.+?)"/g)];
  const files = await Promise.all(named.map(([, path]) => fetch(new URL(path, url))));
  expect(files.filter(({ ok }) => !ok)).toEqual([]);
  expect(files.map(({ headers }) => headers.get("content-type")).sort()).toEqual(
    ["svg", "css", "javascript"].map((type) => expect.stringContaining(type)),
  );
});
