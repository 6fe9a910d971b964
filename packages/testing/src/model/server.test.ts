import { OpenAI } from "openai";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Prompt, PromptMessage } from "#contracts";
import { encodeRequest, type OpenAIOptions, openai } from "#models";
import { inOrder, type Script } from "./script.ts";
import { type ScriptedModelOptions, startScriptedModel } from "./server.ts";
import { call, cut, delay, fail, hold, raw, say, stall, together } from "./turns.ts";

const question: PromptMessage = { role: "user", parts: [{ type: "text", text: "What time is it?" }] };
const called: PromptMessage = {
  role: "assistant",
  text: "",
  calls: [{ callId: "c1", name: "clock", arguments: {} }],
};
const result: PromptMessage = { role: "tool", callId: "c1", text: "noon" };
const tools: Prompt["tools"] = [
  { name: "clock", description: "Tell the time.", inputSchema: { type: "object" } },
];

async function start(
  script: Script,
  options: Partial<OpenAIOptions> = {},
  serverOptions?: ScriptedModelOptions,
) {
  const server = await startScriptedModel(script, serverOptions);
  onTestFinished(() => server.close());
  const model = openai({ model: "scripted", baseURL: server.url, ...options });
  const ask = (...history: PromptMessage[]) =>
    model.send(
      encodeRequest(model.encoding, { system: "Be brief.", messages: [question, ...history], tools }),
      {
        signal: new AbortController().signal,
        onText() {},
      },
    );
  return { server, ask };
}

describe.each([
  { api: "chat", stream: true },
  { api: "chat", stream: false },
  { api: "responses", stream: true },
  { api: "responses", stream: false },
] as const)("over $api, with stream $stream", (options) => {
  it("says text and several calls, with usage", async () => {
    const usage = { inputTokens: 40, outputTokens: 9, cachedTokens: 30 };
    const long = "天气 😀\n".repeat(30);
    const { ask } = await start(
      [together(say(long, { usage }), call("clock"), call("note", { long }))],
      options,
    );

    expect(await ask()).toMatchObject({
      reply: {
        text: long,
        calls: [
          { name: "clock", arguments: {} },
          { name: "note", arguments: { long } },
        ],
      },
      usage,
    });
  });

  it("tells a function what the request holds", async () => {
    const { ask, server } = await start(({ results }) => `It is ${results[0]}.`, options);

    expect(await ask(called, result)).toMatchObject({ reply: { text: "It is noon." } });
    expect(server.requests).toMatchObject([
      { ...options, step: 1, system: "Be brief.", user: "What time is it?", last: "noon", tools: ["clock"] },
    ]);
  });

  it("ends early as the script says", async () => {
    const { ask } = await start(
      inOrder([call("clock", {}, { finish: "length" }), cut(call("clock"))]),
      options,
    );

    expect(await ask()).toMatchObject({ reply: { finish: "length", calls: [] } });
    expect(await ask()).toMatchObject({ error: { code: "incomplete" } });
  });

  it("refuses a call without its result", async () => {
    const { ask, server } = await start(["Unreachable"], options);

    expect(await ask(called, question)).toMatchObject({ error: { code: "invalid_request", status: 400 } });
    expect(await ask(called, result, result)).toMatchObject({ error: { code: "invalid_request" } });
    expect(server.refusals).toEqual([
      expect.stringMatching(/have no result/),
      expect.stringMatching(/answers no open call/),
    ]);
  });
});

it("plays a list by step, so that runs can share it, and repeats the last turn", async () => {
  const { ask } = await start([call("clock"), "Noon."]);
  const answered: PromptMessage = { role: "assistant", text: "Noon.", calls: [] };

  expect(
    await Promise.all([ask(), ask(called, result), ask(), ask(called, result, answered, question)]),
  ).toMatchObject(["tool_calls", "stop", "tool_calls", "stop"].map((finish) => ({ reply: { finish } })));
});

it("plays each failure in a list once", async () => {
  const { ask } = await start([
    fail(429, { headers: { "retry-after": "3" } }),
    cut(),
    delay(1, say({ ok: true })),
  ]);

  expect(await ask()).toMatchObject({ error: { code: "rate_limit", retryAfterMs: 3000 } });
  expect(await ask()).toMatchObject({ error: { code: "incomplete" } });
  expect(await ask()).toMatchObject({ reply: { text: '{"ok":true}' } });
});

it("holds a reply until it is released", async () => {
  const held = hold(say("At last."));
  const { ask } = await start(inOrder([held, "At once."]));

  const first = ask();
  await held.reached;
  expect(await Promise.race([first, ask()])).toMatchObject({ reply: { text: "At once." } });
  held.release();
  expect(await first).toMatchObject({ reply: { text: "At last." } });
});

it("stalls, sends raw bytes and omits usage", async () => {
  const stalling = await start([stall(say("Half"))], { idleTimeoutMs: 50 });
  const { ask } = await start(inOrder([raw(["da", "ta: ?\n\n"]), say("Hi", { usage: null })]));

  expect(await stalling.ask()).toMatchObject({ error: { code: "stalled" } });
  expect(await ask()).toMatchObject({ raw: { text: "data: ?\n\n" } });
  expect(await ask()).toMatchObject({ usage: { estimated: true } });
});

it("refuses a request above its context window", async () => {
  const { ask } = await start(["It fits."], {}, { contextWindow: 200 });

  expect(await ask()).toHaveProperty("reply");
  expect(await ask(called, { ...result, text: "tick ".repeat(200) })).toMatchObject({
    error: { code: "context_length" },
  });
});

it("reports a script's own mistake as a final error", async () => {
  const { ask } = await start(() => Promise.reject(new Error("no such step")));
  expect(await ask()).toMatchObject({
    error: { code: "invalid_request", message: expect.stringContaining("no such step") },
  });
});

it("satisfies the openai client's own stream readers", async () => {
  const { server } = await start([together(say("Looking."), call("clock", { zone: "UTC" }))]);
  const client = new OpenAI({ baseURL: server.url, apiKey: "none" });

  const chat = client.chat.completions.stream({
    model: "scripted",
    messages: [{ role: "user", content: "Hi" }],
  });
  expect(await chat.finalMessage()).toMatchObject({
    content: "Looking.",
    tool_calls: [{ function: { arguments: '{"zone":"UTC"}' } }],
  });
  const { output } = await client.responses.stream({ model: "scripted", input: "Hi" }).finalResponse();
  expect(output).toMatchObject([{ content: [{ text: "Looking." }] }, { name: "clock" }]);
});

it("takes a string wherever it takes a turn", async () => {
  const held = hold("Held.");
  held.release();
  const { ask } = await start(inOrder([delay(1, "Late."), held, together("Both.", call("clock"))]));

  for (const text of ["Late.", "Held.", "Both."]) expect(await ask()).toMatchObject({ reply: { text } });
});
