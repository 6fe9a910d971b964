import { describe, expect, it } from "vitest";
import type { Prompt, PromptMessage } from "#contracts";
import { after, bodyFor, LOOKUP, user } from "../provider.fixture.ts";
import { encodeRequest } from "./request.ts";

const ANSWER = {
  type: "object",
  properties: { n: { type: "integer" } },
  required: ["n"],
  additionalProperties: false,
};
const picture: PromptMessage = {
  role: "user",
  parts: [
    { type: "text", text: "这是什么?" },
    { type: "image", mediaType: "image/png", base64: "AAAA" },
  ],
};
const roles = (body: { messages: { role: string }[] }) => body.messages.map((message) => message.role);

it("still makes the bytes that stored requests were sent with", async () => {
  const stored: Prompt = {
    system: "Be brief.",
    messages: [
      picture,
      {
        role: "assistant",
        text: "Looking.",
        calls: [{ callId: "c1", name: "lookup", arguments: { z: 1, a: 2 } }],
      },
      { role: "tool", callId: "c1", text: "found" },
      user("Go on."),
    ],
    tools: [LOOKUP],
    output: ANSWER,
    maxOutputTokens: 500,
  };
  const able = { tools: true, structuredOutput: true, jsonMode: true, images: true };
  const variants = [
    { dialect: "openai", capabilities: able },
    { dialect: "mistral", capabilities: { ...able, structuredOutput: false } },
    { dialect: "gemini", capabilities: able },
    { dialect: "generic", capabilities: { ...able, tools: false, images: false } },
  ];
  const bodies = ["openai-chat/1", "openai-responses/1"].flatMap((format) =>
    variants.map((variant) =>
      encodeRequest({ format, model: "m", stream: true, extraBody: { seed: 1 }, ...variant }, stored),
    ),
  );

  // A difference here breaks the replay of old runs. Add a format; never update this file.
  await expect(`${bodies.join("\n")}\n`).toMatchFileSnapshot("formats-1.golden.jsonl");
});

it("refuses a format that it doesn't know", () => {
  const prompt = { system: "", messages: [], tools: [] };
  expect(() => encodeRequest({ format: "openai-chat/9" }, prompt)).toThrow(/"openai-chat\/9" is unknown/);
});

describe("an answer with a schema", () => {
  const native = { capabilities: { structuredOutput: true } };

  it("is enforced by a model that can, strictly where the schema allows", () => {
    const format = (output: typeof ANSWER) => bodyFor(native, { output }).response_format.json_schema;

    expect(format(ANSWER)).toEqual({ name: "answer", schema: ANSWER, strict: true });
    expect(format({ ...ANSWER, required: [] }).strict).toBe(false);
  });

  it("is described in words, with JSON mode where there is one", () => {
    const inJsonMode = bodyFor({ capabilities: { jsonMode: true } }, { output: ANSWER });
    const plain = bodyFor({}, { output: ANSWER });

    expect(inJsonMode.response_format).toEqual({ type: "json_object" });
    expect(plain.response_format).toBeUndefined();
    for (const body of [inJsonMode, plain])
      expect(body.messages[0].content).toContain(JSON.stringify(ANSWER));
  });

  it("isn't forced when it is no object, or when calls are written as text", () => {
    const textTools = { capabilities: { structuredOutput: true, tools: false } };

    expect(bodyFor(native, { output: { type: "array" } }).response_format).toBeUndefined();
    expect(bodyFor(textTools, { output: ANSWER }).response_format).toBeUndefined();
  });
});

it("sends an image to a model that takes it, and a note to one that doesn't", () => {
  const content = (images: boolean) =>
    bodyFor({ capabilities: { images } }, { messages: [picture] }).messages[1].content;

  expect(content(true)[1]).toEqual({ type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } });
  expect(content(false)).toBe("这是什么?\n\n[An image (image/png) that you cannot see.]");
});

it("names the output limit as each provider wants it", () => {
  expect(bodyFor({ model: "gpt-6.2-sol" }, { maxOutputTokens: 9 })).toMatchObject({
    max_completion_tokens: 9,
  });
  expect(bodyFor({ model: "qwen3" }, { maxOutputTokens: 9 })).toMatchObject({ max_tokens: 9 });
});

it("adds and removes fields by extraBody", () => {
  const body = bodyFor({ extraBody: { top_k: 4, stream_options: null } });

  expect(body.top_k).toBe(4);
  expect(body).not.toHaveProperty("stream_options");
});

it("leaves out what providers refuse: no tools, no system text, an empty reply", () => {
  const body = bodyFor({}, { ...after({ text: "", calls: [], finish: "stop" }), system: "", tools: [] });

  expect(body).not.toHaveProperty("tools");
  expect(roles(body)).toEqual(["user"]);
});

it("makes a name that the model invented fit for the history", () => {
  const history = after({
    text: "",
    calls: [{ name: "web.search now", arguments: {} }],
    finish: "tool_calls",
  });
  expect(bodyFor({}, history).messages[2].tool_calls[0].function.name).toBe("web_search_now");
});

it("keeps Mistral's order of roles", () => {
  const { messages = [] } = after({
    text: "",
    calls: [{ name: "lookup", arguments: {} }],
    finish: "tool_calls",
  });
  const body = bodyFor({ model: "devstral-small" }, { messages: [...messages, user("Wait"), user("Go")] });

  expect(roles(body)).toEqual(["system", "user", "assistant", "tool", "assistant", "user"]);
});

it("replaces half a character, but not text that spells one", () => {
  const { messages } = bodyFor({}, { messages: [user("\ud83d \\ud83d \\\udc00 😀")] });
  expect(messages[1].content).toBe("\ufffd \\ud83d \\\ufffd 😀");
});
