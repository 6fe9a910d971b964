import { expect, it } from "vitest";
import {
  DONE,
  delta,
  exchangeWith,
  finish,
  nextBody,
  piece,
  replyOf,
  streams,
  text,
} from "../provider.fixture.ts";

const lookup = { index: 0, id: "a", name: "lookup", json: "{}" };
const signature = { extra_content: { google: { thought_signature: "c2lnbmVk" } } };
const end = [finish("stop"), DONE];
const exchangeOf = (...events: (object | string)[]) => exchangeWith(streams(...events));

it.each(["reasoning_content", "reasoning"])(
  "sends %s back, and keeps it out of the answer",
  async (field) => {
    const exchange = await exchangeOf(
      delta({ [field]: "Look " }),
      delta({ [field]: "first." }),
      piece(lookup),
      ...end,
    );

    expect(replyOf(exchange).text).toBe("");
    expect(nextBody(exchange).messages[2][field]).toBe("Look first.");
  },
);

it("joins the pieces of a signed block of reasoning", async () => {
  const block = { type: "reasoning.text", index: 0 };
  const sealed = { type: "reasoning.encrypted", index: 0, data: "opaque" };
  const details = [
    { ...block, text: "Look " },
    { ...block, text: "first." },
    { ...block, signature: "s" },
    sealed,
  ];
  const exchange = await exchangeOf(
    ...details.map((detail) => delta({ reasoning_details: [detail] })),
    piece(lookup),
    ...end,
  );

  expect(nextBody(exchange).messages[2].reasoning_details).toEqual([
    { ...block, text: "Look first.", signature: "s" },
    sealed,
  ]);
});

it("sends a thought signature back with its call, even one that came late", async () => {
  const exchange = await exchangeOf(piece(lookup), piece({ index: 0 }, signature), ...end);
  expect(nextBody(exchange, { dialect: "gemini" }).messages[2].tool_calls[0]).toMatchObject(signature);
});

it("keeps one model's fields from the model that takes over", async () => {
  const exchange = await exchangeOf(delta({ reasoning_content: "Hm." }), piece(lookup, signature), ...end);

  expect(JSON.stringify(nextBody(exchange, { model: "other" }))).not.toMatch(/reasoning|signature/);
  expect(JSON.stringify(nextBody(exchange, { model: "other", dialect: "gemini" }))).toContain(
    "skip_thought_signature_validator",
  );
});

it.each([
  ["between think tags", ["\n<thi", "nk>Is 2 < 3?</", "think>\n\n", "Yes", "."]],
  [
    "in parts of its own",
    [[{ type: "thinking", thinking: [{ type: "text", text: "Hm" }] }], [{ type: "text", text: "Yes" }], "."],
  ],
])("neither shows nor returns reasoning %s", async (_, contents) => {
  const exchange = await exchangeWith(streams(...contents.map(text), ...end));

  expect(replyOf(exchange).text).toBe("Yes.");
  expect(exchange.deltas).toEqual(["Yes", "."]);
});

it.each(["Use <think>a</think> tags.", "<th", "<thing>", "a\u0000b 😀 \u2028"])(
  "leaves the answer %j as it is",
  async (answer) => {
    const exchange = await exchangeWith(streams(text(answer), ...end));

    expect(replyOf(exchange).text).toBe(answer);
    expect(exchange.deltas.join("")).toBe(answer);
  },
);
