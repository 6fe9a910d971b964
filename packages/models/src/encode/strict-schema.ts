import { isRecord } from "#base";

const STRICT_KEYWORD =
  /^(\$schema|title|description|type|enum|const|anyOf|properties|required|additionalProperties|items|(min|max)(Items|imum))$/;

/**
 * Whether a provider's strict mode is sure to take this schema: every object is closed and requires all
 * its fields. A wrong yes fails the request, while a no only leaves the check to the planner.
 */
export function isStrict(schema: unknown): boolean {
  if (!isRecord(schema) || !Object.keys(schema).every((keyword) => STRICT_KEYWORD.test(keyword)))
    return false;
  const { type, anyOf, items, properties, required, additionalProperties } = schema;
  if (Array.isArray(anyOf)) return type === undefined && anyOf.every(isStrict);
  if (type === "array") return isStrict(items);
  if (type !== "object") return typeof type === "string";
  if (additionalProperties !== false || !isRecord(properties) || !Array.isArray(required)) return false;
  return Object.entries(properties).every(([name, field]) => required.includes(name) && isStrict(field));
}
