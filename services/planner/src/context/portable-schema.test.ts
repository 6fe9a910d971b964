import { expect, it } from "vitest";
import { z } from "zod";
import { schemaForModel } from "#contracts";
import { portableSchema } from "./portable-schema.ts";

it("drops or restates, at any depth, the bounds that servers refuse, and keeps the rest", () => {
  const input = z.object({
    maxLength: z.string().max(80),
    rows: z.array(z.object({ text: z.string().max(2_000), line: z.int().positive() })).max(5_000),
    share: z.number().gt(0).lt(1).nullable(),
    headers: z.record(z.string(), z.string()),
  });

  expect(portableSchema(schemaForModel(input, "tool")).properties).toEqual({
    maxLength: { type: "string", maxLength: 80 },
    rows: {
      type: "array",
      items: {
        type: "object",
        properties: { text: { type: "string" }, line: { type: "integer", minimum: 1 } },
        required: ["text", "line"],
      },
    },
    share: { anyOf: [{ type: "number", minimum: 0, maximum: 1 }, { type: "null" }] },
    headers: { type: "object", additionalProperties: { type: "string" } },
  });
});
