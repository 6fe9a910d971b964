import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { hold, startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshFolder } from "../support/fresh.ts";

const BIN = resolve("bin/surety.js");

it("serves MCP on a stack of its own, prints only the protocol, and cancels what the editor leaves", async () => {
  const [held, cwd] = [hold("Never."), freshFolder()];
  const model = await startScriptedModel([held]);
  onTestFinished(() => model.close());
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/surety"));
  writeFileSync(
    join(cwd, "surety.config.mjs"),
    `import { defineAgent, defineConfig, openai } from "surety";
console.log("Loading.");
const model = openai({ model: "scripted", baseURL: "${model.url}" });
export default defineConfig({ agents: [defineAgent({ id: "a", instructions: "Wait.", model })] });`,
  );
  const server = spawn(process.execPath, [BIN, "mcp"], { cwd, stdio: ["pipe", "pipe", "ignore"] });
  onTestFinished(() => void server.kill());
  const [output, exit] = [text(server.stdout), once(server, "exit")];
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const hello = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  };
  send({ id: 1, method: "initialize", params: hello });
  send({ id: 2, method: "tools/call", params: { name: "a", arguments: { request: "Hang." } } });
  await held.reached;
  server.stdin.end();

  expect(await exit).toEqual([0, null]);
  expect(JSON.parse(await output)).toMatchObject({ id: 1 });
  const surety = (...args) => execFileSync(process.execPath, [BIN, ...args], { cwd, encoding: "utf8" });
  const [runId] = /mcp-\w+/.exec(surety("runs"));
  expect(surety("show", runId)).toContain("its MCP call was cancelled");
});
