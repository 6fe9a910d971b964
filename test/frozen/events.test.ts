import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { MIGRATIONS } from "../../packages/adapters/src/postgres/schema/migrate.ts";
import { NEWEST_FORMAT } from "../../packages/contracts/src/index.ts";
import { currentSchemas, frozenSchemas, jsonSchemaOf, unreadable } from "./schemas.fixture.ts";

describe.each([
  [1, "e6deb9b50d7ddd5dc1c5800fca90821c80703b96c614f0fc301ae406332e3df1"],
  [2, "4523bb71fa39c3674e76847a66ef940b07daedd129adcb3e5d848c8d15d47303"],
])("format %i", (format, hash) => {
  const frozen = frozenSchemas(format);

  it("is as it was released", () => {
    expect(createHash("sha256").update(JSON.stringify(frozen)).digest("hex")).toBe(hash);
  });

  it("holds nothing that today's schemas can't read", () => {
    expect(unreadable(frozen, currentSchemas())).toEqual([]);
  });
});

it.runIf(frozenSchemas(NEWEST_FORMAT))("adds nothing to a format that is frozen", () => {
  expect(currentSchemas()).toEqual(frozenSchemas(NEWEST_FORMAT));
});

it("has no migration that keeps the first release from starting", () => {
  expect(MIGRATIONS.filter(({ usableFrom }) => usableFrom > 1)).toEqual([]);
});

const text = z.string();
const before = { a: text, kind: z.enum(["x", "y"]), list: z.array(z.strictObject({ b: text.optional() })) };
it.each([
  ["an optional field", { c: text.optional() }, []],
  ["a value", { kind: z.enum(["x", "y", "z"]) }, []],
  ["a branch", { a: z.union([text, z.strictObject({})]) }, []],
  ["a required field", { c: text }, ["e@1.c is now required"]],
  ["a lost value", { kind: z.enum(["x"]) }, ["e@1.kind no longer takes y"]],
  ["another type", { a: z.number() }, ["e@1.a has another type"]],
  ["a limit", { a: text.max(3) }, ["e@1.a has another maxLength"]],
  ["a lost field", { list: z.array(z.strictObject({})) }, ["e@1.list.b is gone"]],
])("tells whether a released event can take %s", (_, change, problems) => {
  const schemas = (shape) => ({ "e@1": jsonSchemaOf(z.strictObject(shape)) });
  expect(unreadable(schemas(before), schemas({ ...before, ...change }))).toEqual(problems);
});

it("lets a released event go only for a later version", () => {
  expect(unreadable({ "e@1": {} }, { "e@2": { type: "string" } })).toEqual([]);
  expect(unreadable({ "e@1": {} }, {})).toEqual(["e@1 is gone"]);
});
