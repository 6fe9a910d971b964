import { expect, it, vi } from "vitest";
import { anthropic, encodeRequest } from "./index.ts";
import { after, answers, errorOf, LOOKUP, provider, replyOf, streams, user } from "./provider.fixture.ts";

const MODEL = "claude-scripted";
const PROMPT = { system: "Be brief.", messages: [user("Hello")], tools: [LOOKUP] };

const start = (usage = { input_tokens: 9, output_tokens: 1 }) => ({
  type: "message_start",
  message: { id: "m1", usage },
});
const block = (index, content_block, ...deltas) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];
const end = (stop_reason) => [
  { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 20 } },
  { type: "message_stop" },
];

async function exchangeWith(reply, options = {}) {
  const { baseURL, requests } = await provider(reply);
  const model = anthropic({ model: MODEL, baseURL: new URL(baseURL).origin, ...options });
  const bodyOf = (changes, encoding = model.encoding) => encodeRequest(encoding, { ...PROMPT, ...changes });
  const exchange = await model.send(bodyOf(), { signal: new AbortController().signal, onText() {} });
  return { ...exchange, requests, model, next: (...given) => JSON.parse(bodyOf(...given)) };
}

const bodyFor = (changes, options) =>
  JSON.parse(
    encodeRequest(anthropic({ model: MODEL, baseURL: "http://127.0.0.1", ...options }).encoding, {
      ...PROMPT,
      ...changes,
    }),
  );

it("sends thinking back unchanged and in its place, to its own model only", async () => {
  const thinking = (index, text) =>
    block(
      index,
      { type: "thinking", thinking: "", signature: "" },
      { thinking: text },
      { signature: `signed ${text}` },
    );
  const use = (index, id) =>
    block(
      index,
      { type: "tool_use", id, name: "lookup", input: {} },
      { partial_json: '{"key":' },
      { partial_json: `"${id}"}` },
    );
  const exchange = await exchangeWith(
    streams(
      start(),
      ...thinking(0, "first"),
      ...block(1, { type: "text", text: "" }, { text: "Looking." }),
      ...use(2, "a"),
      ...block(3, { type: "redacted_thinking", data: "sealed" }),
      ...use(4, "b"),
      ...end("tool_use"),
    ),
  );
  const history = after(replyOf(exchange));
  const [, reply, results] = exchange.next(history).messages;

  expect(reply.content).toEqual([
    { type: "thinking", thinking: "first", signature: "signed first" },
    { type: "text", text: "Looking." },
    { type: "tool_use", id: "a", name: "lookup", input: { key: "a" } },
    { type: "redacted_thinking", data: "sealed" },
    { type: "tool_use", id: "b", name: "lookup", input: { key: "b" } },
  ]);
  expect(results.content.map(({ tool_use_id }) => tool_use_id)).toEqual(["a", "b"]);
  const other = exchange.next(history, { ...exchange.model.encoding, model: "claude-other" });
  expect(other.messages[1].content.map(({ type }) => type)).toEqual(["text", "tool_use", "tool_use"]);
});

it("marks the system text, the end of the last request and the end of this one for the cache", () => {
  const step = { text: "", finish: "tool_calls", calls: [{ name: "lookup", arguments: {} }] };
  const { system, messages } = bodyFor(after(step, step, step));
  const marked = messages.flatMap(({ content }, index) => (content.at(-1).cache_control ? index : []));
  expect([system[0].cache_control, marked]).toEqual([{ type: "ephemeral" }, [4, 6]]);
});

it("counts and prices what the cache read and wrote", async () => {
  const usage = {
    input_tokens: 100,
    cache_read_input_tokens: 1000,
    cache_creation_input_tokens: 400,
    output_tokens: 1,
  };
  const prices = { input: 1e6, cachedInput: 1e5, output: 5e6 };
  const exchange = await exchangeWith(streams(start(usage), ...end("end_turn")), { prices });
  expect(exchange.usage).toEqual({
    inputTokens: 1500,
    cachedTokens: 1000,
    cacheWriteTokens: 400,
    outputTokens: 20,
    costUsd: 800,
  });
});

it("forces an answer's shape without the bounds that the API refuses, and else asks in words", () => {
  const object = (properties) => ({
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const output = object({ minimum: { type: "integer", minimum: 0 } });
  expect(bodyFor({ output }, { extraBody: { output_config: { effort: "low" } } }).output_config).toEqual({
    effort: "low",
    format: { type: "json_schema", schema: object({ minimum: { type: "integer" } }) },
  });
  const open = bodyFor({ output: { type: "object" } });
  expect([open.output_config, open.system[0].text]).toEqual([
    undefined,
    expect.stringContaining("must be JSON"),
  ]);
});

it("takes an overload in mid-stream for an outage, and a refusal for one", async () => {
  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const begun = block(0, { type: "text", text: "" }, { text: "Well" });
  expect(errorOf(await exchangeWith(streams(start(), ...begun, overloaded))).code).toBe("unavailable");
  expect(replyOf(await exchangeWith(streams(start(), ...end("refusal")))).finish).toBe("refusal");
});

it("reads a whole reply, and keeps a long number's digits", async () => {
  const body =
    '{"content":[{"type":"tool_use","id":"a","name":"lookup","input":{"id":1234567890123456789}}],"stop_reason":"tool_use"}';
  const { calls } = replyOf(await exchangeWith(answers(200, body), { stream: false }));
  expect(calls).toMatchObject([{ arguments: { id: "1234567890123456789" }, malformed: expect.any(String) }]);
});

it("sends Anthropic's key and none of OpenAI's, and names it in a refusal", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "sk-ant-secret");
  vi.stubEnv("OPENAI_API_KEY", "sk-other");
  const refusal = { type: "error", error: { type: "authentication_error", message: "bad sk-ant-secret" } };
  const exchange = await exchangeWith(answers(401, refusal));
  const [{ url, headers }] = exchange.requests;
  expect([url, headers["x-api-key"], headers.authorization]).toEqual([
    "/v1/messages",
    "sk-ant-secret",
    undefined,
  ]);
  expect(errorOf(exchange).message).toMatch(/bad \[hidden].*ANTHROPIC_API_KEY/);
});

it("keeps a budget for thinking below the reply's cap", () => {
  const extraBody = { thinking: { type: "enabled", budget_tokens: 10_000 } };
  const under = (maxOutputTokens) => bodyFor({ maxOutputTokens }, { extraBody }).thinking?.budget_tokens;
  expect([32_000, 8192, 1500].map(under)).toEqual([10_000, 4096, undefined]);
});

it("puts alternatives at the top of a tool's schema into words", () => {
  const inputSchema = {
    type: "object",
    properties: {},
    anyOf: [{ required: ["id"] }, { required: ["key"] }],
  };
  const [tool] = bodyFor({ tools: [{ ...LOOKUP, inputSchema }] }).tools;
  expect(tool.input_schema).toEqual({ type: "object", properties: {} });
  expect(tool.description).toContain(JSON.stringify(inputSchema.anyOf));
});
