import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { loadProject } from "../../packages/host/src/index.ts";
import { freshFolder, writeFolder } from "../support/fresh.ts";
import { surety, writeConfig } from "../support/stack.ts";

/** Nothing listens there, and no test here gets as far as a request. */
const NOWHERE = { OPENAI_BASE_URL: "http://127.0.0.1:1/v1" };

async function refusal(args, files = {}, env = NOWHERE) {
  const [cwd, dataDir] = [writeFolder(freshFolder(), files), freshFolder()];
  const { code, stdout, stderr } = await surety(args, { cwd, env: { ...env, SURETY_DATA_DIR: dataDir } });
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(/^.+\n$/) });
  expect(readdirSync(dataDir).filter((name) => /^(postgres|nats|stack)/.test(name))).toEqual([]);
  for (const [name, content] of Object.entries(files))
    expect(readFileSync(join(cwd, name), "utf8")).toBe(content);
  return stderr;
}

it.for([
  ["a misspelt command", ["rnu"], /Did you mean run/],
  ["an empty request", ["run", " "], /"request"/],
  ["a request without quotes", ["run", "Fix", "it"], /Put quotes around/],
  ["an empty check", ["run", "Go.", "--check", ""], /--check.*Give a command/],
  ["a missing contract", ["run", "Go.", "--contract", "no.yaml"], /no.yaml: there is no such file/],
  [
    "a misspelt contract",
    ["run", "Go.", "--contract", "c.yaml"],
    /unknown field "aceptance"/,
    { "c.yaml": "aceptance: []" },
  ],
  ["an empty contract", ["run", "Go.", "--contract", "c.yaml"], /c.yaml is empty/, { "c.yaml": "# soon\n" }],
  ["a missing folder", ["dev", "--dir", "gone"], /gone is not a folder/],
  ["a broken config", ["dev"], /Can't load surety.config.ts/, { "surety.config.ts": "export default {" }],
  ["a config that is there", ["init"], /is there already/, { "surety.config.js": "// mine" }],
  ["no stack", ["runs"], /Start one with "surety dev"/],
  ["a purge of everything", ["purge"], /Say what to purge/],
  ["a service without its servers", ["serve", "planner"], /DATABASE_URL is not set.*NATS_URL is not set/],
])("%s gets one line, and starts nothing", async ([, args, words, files]) => {
  expect(await refusal(args, files)).toMatch(words);
});

it("a model key that can't work is found before anything starts", async () => {
  const env = { ...NOWHERE, OPENAI_API_KEY: "sk-…abc" };
  expect(await refusal(["run", "Go."], {}, env)).toMatch(/The key of .* Copy it again/);
});

it("a taken port is found before anything starts", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { port } = other.address();
  expect(await refusal(["dev", "--port", String(port)])).toContain(`Port ${port} is in use. Name another`);
});

it.for([
  ["export const config = {};", /exports no config/],
  ["\n\nthrow new Error('Not today.');", /surety.config.ts:3: Not today/],
  ['import "left-out"; export default {};', /Cannot find module 'left-out'/],
  ["export default { agent: [] };", /unknown field "agent"/],
  ['export default { models: { main: "gpt-5" } };', /"models.main": give a model/],
  ['import { files } from "surety/tools"; export default { tools: [files()] };', /spread a list/],
  ['export default { agents: [{ id: "a", model: "main" }] };', /"instructions" is missing/],
  ['export default { skills: ["gone"] };', /gone is not a folder/],
])("the config %j is refused in one line", async ([source, words]) => {
  const error = await loadProject(writeConfig(source)).catch((error) => error);
  expect(error).toMatchObject({
    code: expect.stringMatching(/^invalid_/),
    message: expect.stringMatching(words),
  });
  expect(error.message).not.toContain("\n");
});

it.for([
  [
    "surety.config.ts",
    '\ufeffimport { name } from "./name.ts";\r\nexport default { defaultAgent: name as string };\r\n',
  ],
  [
    "surety.config.mts",
    'import { name } from "./name.ts";\nexport default { defaultAgent: name as string };',
  ],
  ["surety.config.mjs", 'import { name } from "./name";\nexport default { defaultAgent: await name };'],
  ["surety.config.js", 'module.exports = { defaultAgent: require("./name.ts").name };'],
])("%s loads as it was saved, and its imports are watched", async ([name, source]) => {
  const dir = writeFolder(freshFolder(), { [name]: source, "name.ts": 'export const name: string = "a";' });
  const sources = [join(dir, name), join(dir, "name.ts")];
  expect(await loadProject(sources[0])).toMatchObject({ defaultAgent: "a", sources });
});
