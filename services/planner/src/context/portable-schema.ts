import { isRecord } from "#base";
import type { JsonSchema } from "#contracts";

/** llama.cpp unrolls a bound on length into its grammar, and refuses the request from 2,000 repetitions. */
const LONGEST_SHOWN = 1_000;

/** Gemini knows only inclusive bounds. `step` leads to the nearest integer inside. */
const EXCLUSIVE = new Map([
  ["exclusiveMinimum", { inclusive: "minimum", step: 1 }],
  ["exclusiveMaximum", { inclusive: "maximum", step: -1 }],
]);

/** A tool's schema without the bounds that make some servers refuse it. The executor still enforces them. */
export function portableSchema(schema: JsonSchema): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (_, node: unknown) =>
    isRecord(node) && "type" in node ? withPortableBounds(node) : node,
  );
}

function withPortableBounds(node: Record<string, unknown>): object {
  const entries = Object.entries(node).flatMap(([keyword, bound]) => {
    // zod gives this to every record. All names are strings anyway, and Gemini refuses the keyword behind gateways too.
    if (keyword === "propertyNames" && JSON.stringify(bound) === '{"type":"string"}') return [];
    if (typeof bound !== "number") return [[keyword, bound]];
    if (/^max(Length|Items)$/.test(keyword) && bound > LONGEST_SHOWN) return [];
    // zod gives these to every integer, and they tell a model nothing.
    if (/^(min|max)imum$/.test(keyword) && Math.abs(bound) === Number.MAX_SAFE_INTEGER) return [];
    const { inclusive = keyword, step = 0 } = EXCLUSIVE.get(keyword) ?? {};
    return [[inclusive, node.type === "integer" && Number.isInteger(bound) ? bound + step : bound]];
  });
  return Object.fromEntries(entries);
}
