import { expect, it } from "vitest";
import type { ModelReply } from "#contracts";
import { encodeRequest, formatOneEncoding, openai } from "../index.ts";
import {
  after,
  bodyFor,
  DONE,
  delta,
  exchangeWith,
  finish,
  piece,
  replyOf,
  streams,
} from "../provider.fixture.ts";

const DERIVED = expect.stringMatching(/^[a-f0-9]{9}$/);

/** A reply with one call, and the options of the model that made it. */
async function made(id: string, ...before: object[]) {
  const events = [...before, piece({ index: 0, id, name: "lookup", json: "{}" }), finish("tool_calls"), DONE];
  const exchange = await exchangeWith(streams(...events));
  return { history: after(replyOf(exchange)), maker: { baseURL: exchange.baseURL } };
}

const released = (providerId: string, more: Partial<ModelReply> = {}) =>
  after({ text: "", calls: [{ providerId, name: "lookup", arguments: {} }], finish: "tool_calls", ...more });

it.each(["x".repeat(41), "functions.lookup:0"])("gives the id %s back to its maker alone", async (id) => {
  const { history, maker } = await made(id);
  const [, , reply, result] = bodyFor({}, history).messages;

  expect(bodyFor(maker, history).messages[2].tool_calls[0].id).toBe(id);
  expect([reply.tool_calls[0].id, result.tool_call_id]).toEqual([DERIVED, reply.tool_calls[0].id]);
});

it("never sends OpenAI an id above its limit", async () => {
  const { history, maker } = await made("x".repeat(41));
  expect(bodyFor({ ...maker, dialect: "openai" }, history).messages[3].tool_call_id).toEqual(DERIVED);
});

it("judges an id of unknown origin by its length", () => {
  const onChat = (length: number) => bodyFor({}, released("x".repeat(length))).messages[3].tool_call_id;
  const onResponses = (length: number) =>
    bodyFor({ api: "responses" }, released("x".repeat(length))).input[3].call_id;

  expect([onChat(40), onChat(41)]).toEqual(["x".repeat(40), DERIVED]);
  expect([onResponses(64), onResponses(65)]).toEqual(["x".repeat(64), DERIVED]);
});

it("gives DeepSeek reasoning with every past reply: its own, or else a blank", async () => {
  const { history, maker } = await made("a", delta({ reasoning_content: "Hm." }));

  expect(bodyFor({ ...maker, dialect: "deepseek" }, history).messages[2].reasoning_content).toBe("Hm.");
  expect(bodyFor({ model: "deepseek-flash" }, history).messages[2].reasoning_content).toBe(" ");
});

it("keeps reasoning from a model of the same name at another host", async () => {
  const { history } = await made("a", delta({ reasoning_content: "Hm." }));
  expect(bodyFor({}, history).messages[2]).not.toHaveProperty("reasoning_content");
});

it("sends back an echo of the first release, which names no host, unless the API has changed", () => {
  const echo = { format: "openai-chat/1", model: "scripted", fields: { reasoning_content: "Hm." } };

  expect(bodyFor({}, released("a", { echo })).messages[2].reasoning_content).toBe("Hm.");
  expect(bodyFor({ api: "responses" }, released("a", { echo })).input.slice(2)).toEqual([
    { type: "function_call", call_id: "a", name: "lookup", arguments: "{}" },
    { type: "function_call_output", call_id: "a", output: "found" },
  ]);
});

it("rebuilds a request of the first release with the long id and the schema that it had", () => {
  const capabilities = { tools: true, structuredOutput: false, jsonMode: false, images: true };
  const stored = {
    format: "openai-chat/1",
    model: "m",
    stream: true,
    dialect: "gemini",
    capabilities,
    extraBody: {},
  };
  const tools = [{ name: "t", description: "", inputSchema: { propertyNames: {} } }];
  const body = encodeRequest(stored, { system: "", messages: [], ...released("x".repeat(90)), tools });

  expect(body).toContain("x".repeat(90));
  expect(body).toContain("propertyNames");
});

it("leaves commentary out of a request that the first release made after one of our replies", () => {
  const fields = { commentary: ["Looking."] };
  const history = released("a", { echo: { format: "openai-responses/1", model: "m", fields } });
  const prompt = { system: "", messages: [], tools: [], ...history };
  const { encoding } = openai({ baseURL: "http://localhost/v1", model: "m", api: "responses" });

  expect(encodeRequest(encoding, prompt)).toContain("Looking.");
  expect(encodeRequest(formatOneEncoding(encoding), prompt)).not.toContain("Looking.");
});
