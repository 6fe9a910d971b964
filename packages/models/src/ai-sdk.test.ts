import { crc32 } from "node:zlib";
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { expect, it } from "vitest";
import { encodeRequest, fromAiSdk } from "./index.ts";
import { after, errorOf, LOOKUP, provider, replyOf, streams, user } from "./provider.fixture.ts";

const send = (model, changes) =>
  model.send(
    encodeRequest(model.encoding, {
      system: "Be brief.",
      messages: [user("Hello")],
      tools: [LOOKUP],
      ...changes,
    }),
    {
      signal: new AbortController().signal,
      onText() {},
    },
  );

/** The reply, and the body of the request that follows it. */
async function twoSteps(reply, modelAt) {
  const { baseURL, requests } = await provider(reply);
  const model = fromAiSdk(modelAt(baseURL));
  const first = await send(model);
  await send(model, after(replyOf(first)));
  return { ...first, next: JSON.parse(requests[1].body) };
}

const gemini = (baseURL) => createGoogleGenerativeAI({ baseURL, apiKey: "key" })("gemini-3-scripted");
const candidate = (parts, more) => ({ candidates: [{ content: { role: "model", parts }, ...more }] });

it("gives Gemini its thought signature back, and the results of parallel calls together", async () => {
  const functionCall = (key) => ({ name: "lookup", args: { key } });
  const usageMetadata = {
    promptTokenCount: 50,
    candidatesTokenCount: 10,
    thoughtsTokenCount: 30,
    cachedContentTokenCount: 20,
  };
  const parts = [
    { functionCall: functionCall("a"), thoughtSignature: "signed" },
    { functionCall: functionCall("b") },
  ];
  const { next, usage } = await twoSteps(
    streams({ ...candidate(parts, { finishReason: "STOP" }), usageMetadata }),
    gemini,
  );

  expect(next.contents[1].parts).toMatchObject(parts);
  expect(next.contents[2].parts).toHaveLength(2);
  expect(usage).toEqual({ inputTokens: 50, cachedTokens: 20, outputTokens: 40, reasoningTokens: 30 });
});

it("takes a stream that ends without a reason for a broken one", async () => {
  const { baseURL } = await provider(streams(candidate([{ text: "The total is" }])));
  expect(errorOf(await send(fromAiSdk(gemini(baseURL)))).code).toBe("incomplete");
});

/** A message of AWS's event stream: lengths, headers and payload, with two checksums. */
function frame([type, payload]) {
  const int = (value, bytes = 4) => Buffer.from(value.toString(16).padStart(2 * bytes, "0"), "hex");
  const header = (name, value) => [
    int(name.length, 1),
    Buffer.from(name),
    int(7, 1),
    int(value.length, 2),
    Buffer.from(value),
  ];
  const headers = Buffer.concat([...header(":message-type", "event"), ...header(":event-type", type)]);
  const body = Buffer.from(JSON.stringify(payload));
  const sealed = (...parts) => Buffer.concat([...parts, int(crc32(Buffer.concat(parts)))]);
  return sealed(sealed(int(16 + headers.length + body.length), int(headers.length)), headers, body);
}

it("gives Bedrock its signed reasoning back, with points for its cache", async () => {
  const delta = (contentBlockIndex, delta) => ["contentBlockDelta", { contentBlockIndex, delta }];
  const events = [
    delta(0, { reasoningContent: { text: "I should look." } }),
    delta(0, { reasoningContent: { signature: "signed" } }),
    ["contentBlockStop", { contentBlockIndex: 0 }],
    [
      "contentBlockStart",
      { contentBlockIndex: 1, start: { toolUse: { toolUseId: "use_1", name: "lookup" } } },
    ],
    delta(1, { toolUse: { input: '{"key":"a"}' } }),
    ["contentBlockStop", { contentBlockIndex: 1 }],
    ["messageStop", { stopReason: "tool_use" }],
    [
      "metadata",
      { usage: { inputTokens: 5, outputTokens: 9, totalTokens: 114, cacheWriteInputTokens: 100 } },
    ],
  ];
  const { next, usage } = await twoSteps(
    (response) => response.end(Buffer.concat(events.map(frame))),
    (baseURL) =>
      createAmazonBedrock({ baseURL, region: "us-east-1", apiKey: "key" })("anthropic.claude-scripted"),
  );

  expect(next.messages[1].content).toEqual([
    { reasoningContent: { reasoningText: { text: "I should look.", signature: "signed" } } },
    { toolUse: { toolUseId: "use_1", name: "lookup", input: { key: "a" } } },
  ]);
  expect(next.messages[2].content.at(-1)).toEqual({ cachePoint: { type: "default" } });
  expect(usage).toMatchObject({ inputTokens: 105, cacheWriteTokens: 100 });
});

it("speaks versions 2 and 4 of the specification, and refuses 1", async () => {
  const calls = [];
  const modelOf = (specificationVersion) => ({
    specificationVersion,
    provider: "scripted",
    modelId: "scripted",
    async doStream(options) {
      calls.push(options);
      const finish = { type: "finish", finishReason: "stop", usage: { inputTokens: 7, outputTokens: 2 } };
      return { stream: ReadableStream.from([{ type: "text-delta", id: "0", delta: "Hi." }, finish]) };
    },
  });
  const messages = [{ role: "user", parts: [{ type: "image", mediaType: "image/png", base64: "AAAA" }] }];
  expect(await send(fromAiSdk(modelOf("v2")), { messages })).toMatchObject({
    reply: { text: "Hi." },
    usage: { inputTokens: 7, outputTokens: 2 },
  });
  await send(fromAiSdk(modelOf("v4")), { messages });
  expect(calls.map(({ prompt }) => prompt[1].content[0].data)).toEqual([
    "AAAA",
    { type: "data", data: "AAAA" },
  ]);
  expect(() => fromAiSdk(modelOf("v1"))).toThrow("2 or later");
});
