import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { messageOf, objectSchema, parseDocument, parseJson, toJson, withoutStrayNulls } from "./index.ts";

describe("numbers", () => {
  it.each([
    "9007199254740993",
    "-1234567890123456789",
    "1234567890123456800",
    "0.10000000000000000001",
    "1e999",
    "1e-999",
  ])("keeps %s as text", (digits) =>
    expect(parseJson(`{"a\\"":["\\\\",${digits},"${digits}"]}`)).toEqual({ 'a"': ["\\", digits, digits] }),
  );

  it.each(["9007199254740991", "0.30000000000000004", "6.022e23", "1.50000000000000000000", "1e308"])(
    "reads %s as a number",
    (digits) => expect(parseJson(digits)).toBe(Number(digits)),
  );

  it("reads any long integer without changing it", () => {
    const property = fc.property(fc.string(), fc.bigInt(), (text, big) => {
      const [same, read] = parseJson(`[${JSON.stringify(text)},${big}]`);
      expect([same, BigInt(read)]).toEqual([text, big]);
    });
    fc.assert(property, { seed: 1 });
  });

  it("refuses a file that would round what a tool gets, and no other", () => {
    const read = (text) => parseDocument(z.unknown(), Buffer.from(text), "c.yaml");
    expect(() => read("check: { params: [1234567890123456789] }")).toThrow(
      /c.yaml, "check.params.0": 1234567890123456789 .* quotes/,
    );
    expect(read("maximum: 9223372036854775807\nequals: 1.10")).toEqual({ maximum: 2 ** 63, equals: 1.1 });
  });
});

const circle = { name: "a" };
circle.self = new Map([["again", circle]]);
const shared = { n: 1 };

it.each([
  [new Map([["a", new Set([1n])]]), '{"a":["1"]}'],
  [new Map([[1, "a"]]), '[[1,"a"]]'],
  [
    { failure: Object.assign(new Error("No."), { code: 7, request: { key: "k" } }) },
    '{"failure":{"name":"Error","message":"No.","code":7}}',
  ],
  [[NaN, -Infinity, /a/, Promise.resolve()], '["NaN","-Infinity","/a/","[Promise]"]'],
  [circle, '{"name":"a","self":{"again":"[circular]"}}'],
  [[shared, shared, {}], '[{"n":1},{"n":1},{}]'],
])("writes %o as JSON", (value, json) => expect(toJson(value)).toBe(json));

const revoked = Proxy.revocable({}, {});
revoked.revoke();

it.each([
  [
    "an object",
    { code: "declined", message: "The card has expired" },
    'The card has expired {"code":"declined"}',
  ],
  ["nested fields", { error: { id: 5n } }, '{"error":{"id":"5"}}'],
  ["no prototype", Object.assign(Object.create(null), { a: 1 }), '{"a":1}'],
  ["a message that is no text", Object.assign(new Error(), { message: { a: 1 } }), '{"a":1}'],
  ["several errors", new AggregateError([new Error("One."), "Two."]), "One.; Two."],
  ["no message", new RangeError(), "RangeError"],
  ["a response", new Response("", { status: 402 }), '{"status":402,"statusText":""}'],
  ["a symbol", Symbol("no"), "Symbol(no)"],
  ["what can't be touched", [revoked.proxy], "an error that can't be read"],
])("describes a throw of %s", (_, thrown, text) => expect(messageOf(thrown)).toBe(text));

const schemaOf = (schema) => z.toJSONSchema(schema, { io: "input" });
const Tree = z.object({
  name: z.string().optional(),
  get children() {
    return z.array(Tree).optional();
  },
});
const Action = z.discriminatedUnion("do", [
  z.strictObject({ do: z.literal("move"), to: z.string(), note: z.string().optional() }),
  z.strictObject({ do: z.literal("clear"), note: z.string().nullable() }),
]);

it.each([
  [Tree, { name: null, children: [{ children: [{ name: null }] }] }, { children: [{ children: [{}] }] }],
  [Action, { do: "move", to: "a", note: null }, { do: "move", to: "a" }],
  [Action, { do: "clear", to: null, note: null }, { do: "clear", note: null }],
  [z.record(z.string(), z.string()), { a: null, b: "" }, { b: "" }],
  [z.object({ a: z.enum(["x"]).default("x"), b: z.coerce.number().optional() }), { a: null, b: null }, {}],
  [z.object({ a: z.tuple([Tree]).nullable() }), { a: [{ name: null }] }, { a: [{}] }],
])("leaves out a null that the schema doesn't allow: %#", (schema, given, cleaned) => {
  expect(withoutStrayNulls(schemaOf(schema), given)).toEqual(cleaned);
});

it("keeps a null that is allowed, or that holds a place in a list", () => {
  const open = z.object({ a: z.unknown(), b: z.int().nullish(), c: z.array(z.int()) });
  const given = { a: { deep: null }, b: null, c: [null, 1], other: null };
  expect(withoutStrayNulls(schemaOf(open), given)).toBe(given);
  expect(withoutStrayNulls({ properties: { a: { type: "string", nullable: true } } }, { a: null })).toEqual({
    a: null,
  });
});

it("makes one object of a union", () => {
  expect(objectSchema(schemaOf(Action))).toMatchObject({
    type: "object",
    description: 'Give the fields of one form: { do: "move", to, note? } or { do: "clear", note }.',
    properties: { do: { type: "string", enum: ["move", "clear"] }, to: { type: "string" } },
    required: ["do"],
  });
});

it.each([
  [z.union([Action, Tree]), ["do", "to", "note", "name", "children"]],
  [z.intersection(z.object({ id: z.string() }), Action), ["id", "do", "to", "note"]],
  [z.object({ a: z.int() }).nullable(), ["a"]],
  [z.union([z.object({ a: z.int() }).meta({ id: "A" }), z.string()]), ["a"]],
  [z.unknown(), []],
])("gives every root the form that providers take: %#", (schema, names) => {
  const { type, properties, ...rest } = objectSchema(schemaOf(schema));
  expect([type, Object.keys(properties)]).toEqual(["object", names]);
  expect(Object.keys(rest).filter((keyword) => /Of$|ref/.test(keyword))).toEqual([]);
});

it("leaves out `not` and `enum` at a root, which OpenAI refuses too", () => {
  const schema = { type: "object", not: { required: ["a", "b"] }, enum: [{}] };
  expect(objectSchema(schema)).toEqual({ type: "object", properties: {} });
});

it("names an iterator, which JSON would show as empty", () => {
  const iterators = [new Map([[1, 2]]).values(), (async function* () {})()];
  expect(toJson(iterators)).toBe('["[Map Iterator]","[AsyncGenerator]"]');
});
