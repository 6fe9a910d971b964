import { canonicalJson, isRecord } from "#base";
import type { Tool } from "#contracts";
import { sha256 } from "../artifacts.ts";

/** Keywords whose value is a schema or a list of them, and those whose value has schemas by name. */
const NESTED = new Set(
  "additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf prefixItems propertyNames then unevaluatedItems unevaluatedProperties".split(
    " ",
  ),
);
const NAMED = new Set(
  "$defs definitions dependencies dependentSchemas patternProperties properties".split(" "),
);

/** What a tool takes, however that is described. */
export const shapeHashOf = (tool: Tool) => sha256(canonicalJson(withoutDescriptions(tool.inputSchema)));

/** With the descriptions. It is the only hash that the first release knows, so format 1 pins it. */
export const wordedHashOf = (tool: Tool) => sha256(canonicalJson(tool.inputSchema));

export function hasSchema(tool: Tool, pinnedHash: string | undefined): boolean {
  return pinnedHash === shapeHashOf(tool) || pinnedHash === wordedHashOf(tool);
}

/** Follows only schemas: a field, a default or a constant may also be called `description`. */
function withoutDescriptions(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withoutDescriptions);
  if (!isRecord(schema)) return schema;
  const { description: _, ...rest } = schema;
  return mapValues(rest, (value, keyword) => {
    if (NESTED.has(keyword)) return withoutDescriptions(value);
    return NAMED.has(keyword) && isRecord(value) ? mapValues(value, withoutDescriptions) : value;
  });
}

function mapValues(record: Record<string, unknown>, map: (value: unknown, key: string) => unknown) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}
