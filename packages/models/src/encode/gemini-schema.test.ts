import { expect, it } from "vitest";
import { z } from "zod";
import { schemaForModel } from "#contracts";
import { bodyFor } from "../provider.fixture.ts";

function shownToGemini(input: z.ZodType) {
  const tools = [{ name: "tool", description: "", inputSchema: schemaForModel(input, "tool") }];
  return bodyFor({ dialect: "gemini" }, { tools }).tools[0].function.parameters;
}

it.each([
  ["a record", z.record(z.string().min(1), z.string()), { type: "object" }],
  ["a literal", z.literal("a"), { type: "string", enum: ["a"] }],
  ["numbers to choose from", z.literal([1, 2]), { type: "number", description: "One of [1,2]." }],
  ["a tuple", z.tuple([z.string()]), { type: "array", items: { anyOf: [{ type: "string" }] } }],
  [
    "an exclusive union",
    z.xor([z.string(), z.boolean()]),
    { anyOf: [{ type: "string" }, { type: "boolean" }] },
  ],
  ["a step", z.number().multipleOf(2).max(8), { type: "number", maximum: 8 }],
  ["a list of types", z.unknown().meta({ type: ["string", "null"] }), { type: "string", nullable: true }],
])("restates %s", (_, field, shown) => {
  const { properties } = shownToGemini(z.object({ propertyNames: field }));
  expect(properties.propertyNames).toMatchObject(shown);
  expect(JSON.stringify(properties.propertyNames)).not.toMatch(
    /propertyNames|additional|const|prefix|oneOf|multipleOf/,
  );
});

it("writes references out, and ends a recursive one", () => {
  const Tree = z.object({
    get children() {
      return z.array(Tree);
    },
  });

  expect(shownToGemini(z.object({ tree: Tree })).properties.tree).toEqual({
    type: "object",
    properties: { children: { type: "array", items: { type: "object" } } },
    required: ["children"],
  });
});
