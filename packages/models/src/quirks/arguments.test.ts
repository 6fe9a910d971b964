import { expect, it } from "vitest";
import { readArguments } from "../parse/json.ts";
import { readTextCalls } from "../parse/text-calls.ts";
import { DONE, errorOf, exchangeWith, finish, piece, replyTo, streams } from "../provider.fixture.ts";

async function callWith(fragments: unknown[]) {
  const pieces = fragments.map((json) => piece({ index: 0, json }));
  const { calls } = await replyTo(
    piece({ index: 0, id: "a", name: "pay" }),
    ...pieces,
    finish("tool_calls"),
    DONE,
  );
  return calls[0];
}

it.each([
  ["equal pieces in a row", ['{"cents":5', "0", "0", "}"]],
  ["an object", [{ cents: 500 }]],
  ["all the text so far in each piece", ['{"ce', '{"cents":5', '{"cents":500}']],
  ["pieces, and then the whole again", ['{"cents"', ":500}", '{"cents":500}']],
  ["pieces after a placeholder", ["{}", '{"cents"', ":500}"]],
  ["pieces before a placeholder", ['{"cents"', ":500}", "{}"]],
  ["JSON inside a JSON string", [JSON.stringify('{"cents":500}')]],
  ["a Markdown code block", ['```json\n{"cents":500}\n```']],
])("reads arguments sent as %s", async (_, fragments) => {
  expect(await callWith(fragments)).toEqual({ providerId: "a", name: "pay", arguments: { cents: 500 } });
});

it.each([[""], [" "], [null], ["null"], ['""']])("reads %j as no arguments", async (json) => {
  expect(await callWith([json])).toEqual({ providerId: "a", name: "pay", arguments: {} });
});

it.each([
  ["lack their end", ['{"cents":50']],
  ["lack their end, which looks like a placeholder", ['{"cents":500,"note":', "{}"]],
  ["are two objects", ['{"cents":1}', '{"cents":2}']],
  ["are a list", ["[500]"]],
  ["use single quotes", ["{'cents': 500}"]],
  ["nest without end", [`{"a":${"[".repeat(500)}${"]".repeat(500)}}`]],
])("never repairs arguments that %s", async (_, fragments) => {
  const call = await callWith(fragments);

  expect(call?.arguments).toEqual({});
  expect(call?.malformed).toMatch(/^The arguments/);
});

it("treats a call without a name as a bad generation", async () => {
  const exchange = await exchangeWith(
    streams(piece({ index: 0, id: "a", json: "{}" }), finish("tool_calls")),
  );
  expect(errorOf(exchange).code).toBe("bad_generation");
});

it.each(["1234567890123456789", "0.1234567890123456789", "1e400"])(
  "refuses the number %s, and keeps its digits for the history",
  async (digits) => {
    const json = `{"ids":[${digits}]}`;
    const asObject = `{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"pay","arguments":${json}}}]}}]}`;
    const calls = [
      await callWith([json]),
      await callWith([JSON.stringify(json)]),
      (await replyTo(`data: ${asObject}\n\n`, finish("tool_calls"), DONE)).calls[0],
      readArguments(readTextCalls(`<tool_call>{"name":"pay","arguments":${json}}`).calls[0].fragments[0]),
    ];
    for (const call of calls)
      expect(call).toMatchObject({
        arguments: { ids: [digits] },
        malformed: expect.stringContaining(`"ids.0": ${digits}`),
      });
  },
);
