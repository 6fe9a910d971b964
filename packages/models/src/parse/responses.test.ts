import { describe, expect, it } from "vitest";
import { answers, errorOf, exchangeWith, nextBody, replyOf, streams } from "../provider.fixture.ts";

const API = { api: "responses" } as const;
const thought = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
const message = {
  type: "message",
  phase: "commentary",
  content: [{ type: "output_text", text: "Looking." }],
};
const call = {
  type: "function_call",
  id: "fc_1",
  call_id: "call_1",
  name: "lookup",
  arguments: '{"key":"a"}',
};
const usage = { input_tokens: 90, output_tokens: 30, output_tokens_details: { reasoning_tokens: 20 } };
const response = { id: "resp_1", status: "completed", error: null, output: [thought, message, call], usage };

const growth = [
  { type: "response.created", response: { id: "resp_1", status: "in_progress", output: [] } },
  { type: "response.output_item.done", output_index: 0, item: thought },
  { type: "response.output_text.delta", output_index: 1, delta: "Looking." },
  { type: "response.output_item.added", output_index: 2, item: { ...call, arguments: "" } },
  { type: "response.function_call_arguments.delta", output_index: 2, delta: '{"key":' },
  { type: "response.function_call_arguments.delta", output_index: 2, delta: '"a"}' },
  { type: "response.something_new", delta: { of: "any shape" } },
];

it.each([
  ["a whole reply", answers(200, response)],
  ["a stream", streams(...growth, { type: "response.completed", response })],
  [
    "a stream whose last event omits the output",
    streams(...growth, { type: "response.completed", response: { usage } }),
  ],
])("reads %s", async (_, reply) => {
  expect(await exchangeWith(reply, API)).toMatchObject({
    providerResponseId: "resp_1",
    reply: { text: "Looking.", calls: [{ providerId: "call_1", name: "lookup", arguments: { key: "a" } }] },
    usage: { inputTokens: 90, outputTokens: 30, reasoningTokens: 20 },
    deltas: ["Looking."],
  });
});

it("sends back the reasoning that carries its own content, and the message's phase", async () => {
  const stored = { type: "reasoning", id: "rs_0", summary: [] };
  const exchange = await exchangeWith(
    answers(200, { ...response, output: [stored, ...response.output] }),
    API,
  );

  expect(nextBody(exchange, API).input.slice(2)).toEqual([
    thought,
    { role: "assistant", content: "Looking.", phase: "commentary" },
    { type: "function_call", call_id: "call_1", name: "lookup", arguments: '{"key":"a"}' },
    { type: "function_call_output", call_id: "call_1", output: "found" },
  ]);
});

it.each([
  ["length", { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }],
  ["length", { status: "incomplete", incomplete_details: { reason: "a_new_limit" } }],
  ["length", { output: [{ ...call, status: "incomplete" }] }],
  ["content_filter", { status: "incomplete", incomplete_details: { reason: "content_filter" } }],
  ["refusal", { output: [{ type: "message", content: [{ type: "refusal", refusal: "No." }] }] }],
])("ends with %s and no calls on %j", async (finish, changes) => {
  const reply = replyOf(await exchangeWith(answers(200, { ...response, ...changes }), API));
  expect(reply).toMatchObject({ finish, calls: [] });
});

it.each([
  ["incomplete", []],
  ["incomplete", ["data: [DONE]\n\n"]],
  ["quota", [{ type: "error", error: { code: "insufficient_quota" } }]],
  ["context_length", [{ type: "response.failed", response: { error: { code: "context_length_exceeded" } } }]],
  ["unavailable", [{ type: "response.failed" }]],
])("fails as %s when the stream ends with %j", async (code, ending) => {
  expect(errorOf(await exchangeWith(streams(...growth, ...ending), API)).code).toBe(code);
});

describe("a message's phase", () => {
  const says = (phase: string | undefined, text: string) => ({
    ...message,
    phase,
    content: [{ type: "output_text", text }],
  });
  const streamOf = (...output: ReturnType<typeof says>[]) =>
    streams(
      ...output.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item: { ...item, content: [] } },
        { type: "response.output_text.delta", output_index, delta: item.content[0]?.text },
      ]),
      { type: "response.completed", response: { ...response, output } },
    );

  it("keeps commentary out of the answer and its deltas, and gives it back to the model", async () => {
    const exchange = await exchangeWith(
      streamOf(says("commentary", '{"a":1}'), says("final_answer", '{"a":2}')),
      API,
    );

    expect(exchange).toMatchObject({ reply: { text: '{"a":2}' }, deltas: ['{"a":2}'] });
    expect(exchange.interim).toBeUndefined();
    expect(nextBody(exchange, API).input.slice(2)).toEqual([
      { role: "assistant", content: '{"a":1}', phase: "commentary" },
      { role: "assistant", content: '{"a":2}', phase: "final_answer" },
    ]);
  });

  it("marks commentary alone as no answer, unless it comes with a call", async () => {
    expect(await exchangeWith(streamOf(says("commentary", "Looking.")), API)).toMatchObject({
      interim: true,
      deltas: ["Looking."],
    });
    expect((await exchangeWith(answers(200, response), API)).interim).toBeUndefined();
  });

  it.each([
    ["final_answer", "Yes."],
    [undefined, "Yes.Yes."],
  ])("reads two equal messages of phase %s as %s", async (phase, text) => {
    expect(replyOf(await exchangeWith(streamOf(says(phase, "Yes."), says(phase, "Yes.")), API)).text).toBe(
      text,
    );
  });
});
