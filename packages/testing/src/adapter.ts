import assert from "node:assert/strict";
import type { Model, ModelExchange, Prompt, PromptMessage } from "#contracts";
import { bodyFor, encodeRequest, encodingOf } from "#models";
import { call, cut, fail, hold, say, type Turn, together } from "./model/turns.ts";

/** A model whose provider answers every request as `turn` says, in its own protocol. */
export type ModelSubject = { model: Model; close?(): unknown };

const user = (text: string): PromptMessage => ({ role: "user", parts: [{ type: "text", text }] });

const PROMPT: Prompt = {
  system: "Be brief.",
  messages: [user("Where is order A-17?")],
  tools: [{ name: "lookup", description: "Look a key up.", inputSchema: { type: "object", properties: {} } }],
};

/** Declares the tests that every Model must pass. `test` is the `it` of vitest, Jest or node:test. */
export function testModel(
  test: (name: string, body: () => Promise<void>) => unknown,
  open: (turn: Turn) => ModelSubject | Promise<ModelSubject>,
): void {
  for (const [name, rule] of Object.entries(RULES)) {
    test(name, async () => {
      const opened: ModelSubject[] = [];
      const exchange: Exchange = async (
        turn,
        { messages = PROMPT.messages, signal, onText = () => {} } = {},
      ) => {
        const { model } = opened[opened.push(await open(turn)) - 1] as ModelSubject;
        const body = bodyFor(model, encodeRequest(encodingOf(model), { ...PROMPT, messages }));
        return model.send(body, { signal: signal ?? new AbortController().signal, onText });
      };
      await rule(exchange).finally(() => Promise.all(opened.map((subject) => subject.close?.())));
    });
  }
}

type Options = { messages?: PromptMessage[]; signal?: AbortSignal; onText?: (delta: string) => void };
type Exchange = (turn: Turn, options?: Options) => Promise<ModelExchange>;

function answered(exchange: ModelExchange) {
  assert.ok(
    "reply" in exchange,
    `Expected a reply, and got: ${"error" in exchange && exchange.error.message}`,
  );
  return exchange;
}

function assertFails(exchange: ModelExchange, ...codes: string[]): void {
  const code = "error" in exchange ? exchange.error.code : "a reply";
  assert.ok(codes.includes(code), `Expected ${codes.join(" or ")}, and got ${code}.`);
}

const RULES: Record<string, (exchange: Exchange) => Promise<void>> = {
  async "gives the text, as it comes and whole, with the tokens that it cost"(exchange) {
    const text = "It left Zürich 🚚 on Monday, and should be with you on Thursday.";
    let streamed = "";
    const turn = say(text, { usage: { inputTokens: 120, outputTokens: 30, cachedTokens: 100 } });
    const { reply, usage } = answered(await exchange(turn, { onText: (delta) => (streamed += delta) }));
    assert.deepEqual([reply.text, reply.calls, reply.finish, streamed], [text, [], "stop", text]);
    assert.deepEqual([usage.inputTokens, usage.outputTokens, usage.cachedTokens], [120, 30, 100]);
  },

  async "gives parallel calls in their order, and takes them back with their results"(exchange) {
    const { reply } = answered(
      await exchange(together("Looking.", call("lookup", { key: "a" }), call("lookup"))),
    );
    assert.deepEqual(
      reply.calls.map((each) => [each.name, each.arguments]),
      [
        ["lookup", { key: "a" }],
        ["lookup", {}],
      ],
    );
    assert.equal(reply.finish, "tool_calls");

    const calls = reply.calls.map((each, index) => ({ ...each, callId: `c${index}` }));
    const results = calls.map(({ callId }) => ({ role: "tool" as const, callId, text: "Found." }));
    const messages = [
      ...PROMPT.messages,
      { role: "assistant" as const, ...reply, calls },
      ...results,
      user("Thanks."),
    ];
    answered(await exchange(say("Done."), { messages: JSON.parse(JSON.stringify(messages)) }));
  },

  async "takes a history that another model made"(exchange) {
    const echo = { format: "other/1", model: "other", fields: { layout: "unknown" } };
    const calls = [
      { callId: "c1", providerId: `functions.lookup:${"0".repeat(80)}`, name: "lookup", arguments: {}, echo },
    ];
    const history: PromptMessage[] = [
      { role: "assistant", text: "", calls, echo },
      { role: "tool", callId: "c1", text: "Found." },
    ];
    answered(await exchange(say("Done."), { messages: [...PROMPT.messages, ...history] }));
  },

  async "gives no call of a reply that reached its cap"(exchange) {
    const { reply } = answered(await exchange(call("lookup", { key: "a" }, { finish: "length" })));
    assert.deepEqual([reply.calls, reply.finish], [[], "length"]);
  },

  async "gives nothing of a reply that broke off"(exchange) {
    assertFails(await exchange(cut(call("lookup", { key: "a" }))), "incomplete", "unavailable");
  },

  async "tells the failures that pass from those that don't"(exchange) {
    assertFails(await exchange(fail(429)), "rate_limit");
    assertFails(await exchange(fail(503)), "unavailable");
    assertFails(await exchange(fail(401)), "auth");
    assertFails(await exchange(fail(400)), "invalid_request");
    assertFails(await exchange(fail(400, { message: "The prompt is too long." })), "context_length");
  },

  async "ends as interrupted when its signal aborts"(exchange) {
    const [turn, controller] = [hold("Never."), new AbortController()];
    void turn.reached.then(() => controller.abort());
    assertFails(await exchange(turn, { signal: controller.signal }), "interrupted");
  },
};
