import { describe, expect, it } from "vitest";
import { z } from "zod";
import { systemClock } from "#runtime";
import { fit } from "./fit.ts";

const runtime = { clock: systemClock };
const jsonOf = (zod) => z.toJSONSchema(zod, { io: "input" });
const FORMS = {
  zod: (answer, zod) => fit(runtime, answer, jsonOf(zod), zod),
  data: (answer, zod) => fit(runtime, answer, jsonOf(zod)),
};

describe.each(Object.entries(FORMS))("an answer held to a schema as %s", (_, hold) => {
  it.each([
    [z.url(), "https://münchen.de/a", "not a url"],
    [z.email(), "ada@example.com", "ada"],
    [z.iso.date(), "2028-02-29", "2027-02-29"],
    [z.iso.datetime({ local: true }), "2030-01-31T12:00:00", "noon"],
    [z.iso.time(), "12:30", "25:00"],
    [z.number().multipleOf(0.01), 19.99, 19.995],
    [z.number().multipleOf(0.01), 1234567.89, 0.001],
  ])("takes a right value and refuses a wrong one (%#)", async (field, right, wrong) => {
    const schema = z.object({ field });
    expect((await hold(JSON.stringify({ field: right }), schema)).verdict.passed).toBe(true);
    const { verdict } = await hold(JSON.stringify({ field: wrong }), schema);
    expect(verdict).toEqual({ passed: false, detail: expect.stringContaining("field") });
  });

  it("fills in defaults at any depth, and keeps every digit", async () => {
    const schema = z.object({ id: z.number(), lines: z.array(z.object({ count: z.int().default(1) })) });
    const { answer } = await hold('{"id": 12345678901234567890, "lines": [{}, {"count": 3}]}', schema);
    expect(answer).toBe('{"id":12345678901234567890,"lines":[{"count":1},{"count":3}]}');
  });

  it("leaves the text alone where nothing is missing", async () => {
    const text = '{ "unit": "kg", "unit": "g" }';
    expect((await hold(text, z.object({ unit: z.string().default("g") }))).answer).toBe(text);
  });
});

it("runs refinements, also those that wait or throw", async () => {
  const range = z
    .object({ low: z.number(), high: z.number() })
    .refine(async ({ low, high }) => low <= high, "low > high");
  expect((await FORMS.zod('{"low":1,"high":5}', range)).verdict.passed).toBe(true);
  expect((await FORMS.zod('{"low":5,"high":1}', range)).verdict).toEqual({
    passed: false,
    detail: "low > high",
  });
  const secure = z.string().refine((text) => new URL(text).protocol === "https:");
  expect((await FORMS.zod('"x"', secure)).verdict).toEqual({
    passed: false,
    detail: expect.stringContaining("Invalid URL"),
  });
});

it("doesn't blame an answer for a default that breaks its own schema", async () => {
  const schema = { type: "object", properties: { note: { type: "string", default: null } } };
  expect(await fit(runtime, "{}", schema)).toMatchObject({ answer: "{}", verdict: { passed: true } });
});

it("refuses a zod schema that was sent as JSON, which would let anything pass", async () => {
  const sent = JSON.parse(JSON.stringify(z.object({ total: z.number() })));
  expect((await fit(runtime, "{}", sent)).verdict.passed).toBe(false);
});
