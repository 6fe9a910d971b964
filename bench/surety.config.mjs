import { randomBytes } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, defineConfig, defineTool, openai, z } from "surety";
import { shell } from "surety/tools";

/** Each gives 1 KB that starts with its step's number. It is random, so that compression can't hide it. */
function tool(name, settings) {
  return defineTool({
    name,
    description: "Takes one step.",
    input: z.object({ step: z.int(), ms: z.int().optional() }),
    effect: "read",
    async run({ step, ms = name === "slow" ? 200 : 0 }) {
      if (ms > 0) await sleep(ms);
      return `${step} ${randomBytes(765).toString("base64")}`;
    },
    ...settings,
  });
}

const tools = [
  tool("read"),
  tool("write", { effect: "write" }),
  tool("slow", { pool: "slow" }),
  tool("gate", { approval: true }),
];
const model = (options) =>
  openai({ model: "scripted", baseURL: process.env.BENCH_MODEL_URL, stream: false, ...options });
const models = {
  plain: model(),
  streaming: model({ stream: true }),
  roomy: model({ contextWindow: 1_000_000 }),
  slow: model({ model: "200" }),
  slowest: model({ model: "5000" }),
  endless: model({ model: "60000" }),
  limited: model({ model: "200-limited", limits: { concurrency: 5 } }),
};
const agent = (id) =>
  defineAgent({
    id,
    model: id,
    instructions: "Take steps.",
    tools: tools.map(({ name }) => name),
    budget: { maxModelCalls: 10_000, maxToolCalls: 10_000 },
    planning: { graph: false, concurrency: 20 },
  });

const sandbox = shell();

const mend = tool("mend", {
  effect: "write",
  folder: "write",
  run({ step }, { dir }) {
    writeFileSync(join(dir, "sum.js"), "module.exports = (a, b) => a + b;\n");
    appendFileSync(join(dir, "test/sum.test.js"), 'require("node:test").test("is new", () => {});\n');
    return `${step} mended`;
  },
});
const mender = defineAgent({
  id: "mender",
  model: "plain",
  instructions: "Mend the sum.",
  tools: ["mend", "shell"],
  protectTests: true,
});

/** A command that waits, in the sandbox. */
const command = tool("command", {
  effect: "write",
  folder: "write",
  confined: true,
  async run({ step }, context) {
    await sandbox.run({ command: `sleep 3; echo ${step} > step` }, context);
    return `${step} waited`;
  },
});
const coder = defineAgent({ id: "coder", model: "plain", instructions: "Code.", tools: ["command"] });

const INSTALL = `node -e 'for (let n = 0; n < 70000; n++) {
  fs.mkdirSync("node_modules/p" + (n % 3500), { recursive: true });
  fs.writeFileSync("node_modules/p" + (n % 3500) + "/f" + n + ".js", "// installed\\n".repeat(300));
}'`;
const url = process.env.BENCH_REPOSITORY;

export default defineConfig({
  repositories: { bare: url, installed: { url, setup: INSTALL } },
  models,
  tools: [...tools, mend, command, sandbox],
  agents: [...Object.keys(models).map(agent), mender, coder],
});
