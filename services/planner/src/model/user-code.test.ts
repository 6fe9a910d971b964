import { afterEach, expect, it, vi } from "vitest";
import { strictLoader, systemClock } from "#runtime";
import { SOURCES } from "../context/sources.ts";
import { send } from "./send.ts";

afterEach(() => vi.useRealTimers());

const never = () => new Promise(() => {});
const runtime = { clock: systemClock };
const options = { signal: new AbortController().signal };
const sending = (answer) => send(runtime, { id: "own", timeoutMs: 1000, send: answer }, "", options);
const retrieving = (retriever) =>
  SOURCES.retrieval(
    { runtime, secrets: { mask: String }, run: { input: { request: [] } }, task: {}, agent: { retriever } },
    1000,
  );

it.each([
  ["a model", () => sending(never), 3],
  ["a retriever", () => retrieving(never).then(({ omitted }) => omitted), 60],
  ["a loader", () => strictLoader({ load: never }).load("main", "1"), 60],
])("gives up on %s that never answers", async (_, ask, seconds) => {
  vi.useFakeTimers();
  const ending = ask().catch((error) => error.message);
  await vi.runAllTimersAsync();
  expect(await ending).toContain(`no answer within ${seconds} s`);
});

it("names what a model or a retriever left out", async () => {
  const reply = { text: "Hi.", calls: [], finish: "stop" };
  expect((await sending(() => ({ reply }))).error.message).toMatch(/"own" must give.*"usage" is missing/);
  expect((await retrieving(() => [{ source: "a", content: "b" }])).omitted).toMatch(/text" is missing/);
});
