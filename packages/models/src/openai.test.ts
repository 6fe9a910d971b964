import { afterEach, describe, expect, it, vi } from "vitest";
import { type OpenAIOptions, openai } from "./index.ts";
import {
  answers,
  DONE,
  errorOf,
  exchangeWith,
  finish,
  provider,
  sse,
  streams,
  text,
} from "./provider.fixture.ts";

const hello = streams(text("Hello"), finish("stop"), DONE);
const quietly = { signal: new AbortController().signal, onText() {} };

afterEach(() => vi.unstubAllEnvs());

it("sends exactly the bytes it is given, and keeps those it gets", async () => {
  const stream = sse(text("Hello"), finish("stop"), DONE);
  const { baseURL, requests } = await provider(answers(200, stream, { "x-request-id": "req-1" }));
  const body = '{ "z": 1.0,  "a": "天\\u0041" }';

  const model = openai({
    model: "scripted",
    baseURL: `${baseURL}/?api-version=1`,
    headers: { "x-title": "Surety" },
  });

  expect(await model.send(body, quietly)).toMatchObject({
    raw: { text: stream, mediaType: "application/json" },
    providerRequestId: "req-1",
    providerResponseId: "reply-1",
  });
  expect(requests[0]?.body).toBe(body);
  expect(requests[0]?.url).toBe("/v1/chat/completions?api-version=1");
  expect(requests[0]?.headers).toMatchObject({
    "x-title": "Surety",
    "user-agent": expect.stringMatching(/^OpenAI/),
  });
});

it.each([
  [{ model: " " }, /"model": give the provider's name/],
  [{ baseUrl: "http://localhost" }, /unknown field "baseUrl"/],
  [{ baseURL: "localhost:11434" }, /"baseURL": give an http or https URL/],
  [{ baseURL: "http://localhost/v1/chat/completions" }, /leave out the final/],
  [{ baseURL: "http://me:secret@localhost" }, /move the credentials/],
  [{ capabilities: { vision: true } }, /unknown field "capabilities.vision"/],
  [{ prices: { input: 1 } }, /"prices.output" is missing/],
  [{ headers: { "x-key": "a\nb" } }, /on one line/],
  [{ timeoutMs: 2 ** 31 }, /"timeoutMs"/],
  [{ extraBody: { stream: false } }, /which Surety sets/],
])("refuses the options %j", (options, message) => {
  expect(() => openai({ model: "scripted", ...options } as OpenAIOptions)).toThrow(message);
});

describe("the key", () => {
  async function signatureWith(options: Partial<OpenAIOptions>) {
    return (await exchangeWith(hello, options)).requests[0]?.headers.authorization;
  }

  it("is missed only when it is needed, with the remedy", () => {
    vi.stubEnv("OPENAI_BASE_URL", "");
    vi.stubEnv("OPENAI_API_KEY", "");
    const model = openai({ model: "gpt-6.2-sol" });

    expect(() => model.checkSettings()).toThrow(/has no key. Set OPENAI_API_KEY/);
    vi.stubEnv("OPENAI_API_KEY", "sk-later");
    expect(() => model.checkSettings()).not.toThrow();
  });

  it("comes from the environment without its line break, or is left out for a server of one's own", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-from-env\r\n");
    expect(await signatureWith({})).toBe("Bearer sk-from-env");
    vi.stubEnv("OPENAI_API_KEY", undefined);
    expect(await signatureWith({})).toBeUndefined();
  });

  it("never falls back to OpenAI's when another provider's is unset", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-for-openai");
    expect(await signatureWith({ apiKey: undefined })).toBeUndefined();
  });

  it("gives way to an Authorization header", async () => {
    expect(await signatureWith({ apiKey: "unused", headers: { Authorization: "Basic abc" } })).toBe(
      "Basic abc",
    );
  });

  it("is asked of a function before each request", async () => {
    const { baseURL, requests } = await provider(hello);
    const model = openai({ model: "scripted", baseURL, apiKey: async () => `token-${requests.length}` });
    await model.send("{}", quietly);
    await model.send("{}", quietly);

    expect(requests.map(({ headers }) => headers.authorization)).toEqual([
      "Bearer token-0",
      "Bearer token-1",
    ]);
  });

  it.each([() => undefined, () => Promise.reject(new Error("locked")), "sk-broken\nin-two"])(
    "fails the request unsent when it is unusable",
    async (apiKey) => {
      const exchange = await exchangeWith(hello, { apiKey });

      expect(errorOf(exchange).code).toBe("auth");
      expect(errorOf(exchange).message).not.toContain("sk-broken");
      expect(exchange.requests).toEqual([]);
    },
  );

  it("stays out of the encoding, and out of an error that quotes it", async () => {
    const options = { apiKey: "sk-very-secret", headers: { "api-key": "also-secret" } };
    const error = { error: { message: "Neither sk-very-secret nor also-secret is valid." } };

    expect(JSON.stringify(openai({ model: "scripted", ...options }))).not.toContain("secret");
    for (const reply of [answers(401, error), streams(error)]) {
      const exchange = await exchangeWith(reply, options);
      expect(errorOf(exchange).message).toContain("Neither [hidden] nor [hidden]");
      expect(exchange.raw?.text).not.toContain("secret");
    }
  });
});
