import { expect, it } from "vitest";
import { userSays } from "#state";
import { SetupError } from "../job.ts";
import { applyMiddleware, reviser } from "./middleware.ts";

const messages = [
  userSays("Go."),
  { role: "assistant", text: "", calls: [{ callId: "c1", name: "now", arguments: {} }] },
  { role: "tool", callId: "c1", text: "Noon." },
];
const prompt = { system: "", tools: [], messages };

const jobWith = (hooks, after = () => () => {}) => ({
  runtime: { clock: { after, now: () => 0 } },
  run: { input: {} },
  task: {},
  agent: { middleware: [{ name: "house", ...hooks }] },
});
const before = (job) => applyMiddleware(job, prompt, { prompt, manifest: {}, artifacts: [] });

it.each([
  ["a result without its call", () => ({ ...prompt, messages: messages.slice(-1) }), /all the results/],
  ["a call without its result", () => ({ ...prompt, messages: messages.slice(0, 2) }), /all the results/],
  ["part of a prompt", () => ({ system: "Be brief." }), /messages/],
  ["a provider's shape", () => ({ ...prompt, messages: [{ role: "user", content: "Hi." }] }), /parts/],
])("stops the task when beforeModel returns %s", async (_, beforeModel, cause) => {
  const error = await before(jobWith({ beforeModel })).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(cause);
});

it("names an afterModel that returns no reply", async () => {
  const revise = reviser(jobWith({ afterModel: ({ text }) => text }));

  await expect(revise({ text: "Done.", calls: [], finish: "stop" })).rejects.toThrow(/"house" must return/);
});

it("gives up on a hook that never answers", async () => {
  const atOnce = (_, late) => {
    queueMicrotask(late);
    return () => {};
  };

  await expect(before(jobWith({ beforeModel: () => new Promise(() => {}) }, atOnce))).rejects.toThrow(
    /"house" failed: it gave no answer/,
  );
});
