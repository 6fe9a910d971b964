import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent, defineConfig, defineTool, openai, z } from "surety";

/** Asks the outside world, which is a server in the test's process. */
const ask = async (path, signal) => (await fetch(`${process.env.OUTSIDE_URL}/${path}`, { signal })).text();
const never = () => new Promise(() => {});
const fail = () => {
  throw new Error("A stray error.");
};

const shared = new EventEmitter();
setInterval(() => shared.emit("tick"), 50).unref();

const FAULTS = {
  timer: () => (setTimeout(fail), never()),
  rejection: () => (void sleep(0).then(fail), never()),
  afterwards: () => void setTimeout(fail, 200),
  emitter: () => (shared.once("tick", fail), never()),
  listener: ({ signal }) => (signal.addEventListener("abort", fail), never()),
  block: () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 8_000),
  exit: () => sleep(1_000).then(() => process.exit(1)),
  async memory() {
    await sleep(200);
    for (const kept = []; ; ) kept.push(Array.from({ length: 100_000 }, Math.random));
  },
};

const tool = (name, input, traits) =>
  defineTool({ name, description: name, input: z.object(input), ...traits });
const faulty = {
  timeoutMs: ({ fault }) => (fault === "memory" ? 30_000 : 3_000),
  run: ({ fault }, context) => FAULTS[fault](context),
};
const waiting = {
  timeoutMs: ({ timeoutMs = 120_000 }) => timeoutMs,
  run: ({ path }, { signal }) => ask(path, signal),
};
const request = { path: z.string(), timeoutMs: z.int().optional() };

const tools = [
  tool("bad_read", { fault: z.string() }, { ...faulty, effect: "read" }),
  tool("bad_write", { fault: z.string() }, faulty),
  tool("lookup", request, { ...waiting, effect: "read" }),
  tool("send", request, waiting),
];
const agent = (id, more) =>
  defineAgent({
    id,
    model: "main",
    instructions: "Do as asked.",
    tools: tools.map(({ name }) => name),
    ...more,
  });

export default defineConfig({
  models: { main: openai({ model: "scripted", baseURL: process.env.MODEL_URL }) },
  tools,
  middleware: [
    { name: "beforeTool", beforeTool: FAULTS.timer },
    { name: "beforeModel", beforeModel: FAULTS.timer },
  ],
  agents: [
    agent("main"),
    ...["beforeTool", "beforeModel"].map((name) => agent(name, { middleware: [name] })),
  ],
  workspaces: { north: {}, south: {} },
});
