import { isRecord } from "#base";
import type { JsonSchema } from "#contracts";

/** The keywords of Gemini's `Schema` that hold no other schema. It refuses a request for one that it doesn't know. */
const KEPT = /^(type|title|description|default|nullable|pattern|(min|max)(imum|Length|Items|Properties))$/;

/** References that refer to others multiply when they are written out. */
const MAX_EXPANSIONS = 200;

/** A tool's schema in the subset of OpenAPI that Gemini takes. It allows more; the executor checks the whole. */
export function geminiSchema(root: JsonSchema): JsonSchema {
  let expansions = 0;

  /** `within` lists the references that are being written out, so that a recursive one ends. */
  function convert(node: unknown, within: string[]): JsonSchema {
    if (!isRecord(node)) return {};
    const { $ref, allOf, ...own } = node;
    const inner = (child: unknown) => convert(child, within);
    const parts = Array.isArray(allOf) ? allOf.map(inner) : [];
    if (typeof $ref === "string") {
      const target = resolve(root, $ref);
      const expands = !within.includes($ref) && expansions++ < MAX_EXPANSIONS;
      parts.push(expands ? convert(target, [...within, $ref]) : inner({ type: target.type }));
    }
    return [...parts, { ...plainKeywords(own), ...subschemas(own, inner) }].reduce(merge);
  }

  return convert(root, ["#"]);
}

function plainKeywords(node: JsonSchema): JsonSchema {
  const kept = Object.fromEntries(Object.entries(node).filter(([keyword]) => KEPT.test(keyword)));
  if (Array.isArray(node.type)) {
    const types = node.type.filter((type) => type !== "null");
    delete kept.type;
    Object.assign(kept, types.length === 1 ? { type: types[0] } : { anyOf: types.map((type) => ({ type })) });
    if (types.length < node.type.length) kept.nullable = true;
  }
  const values = "const" in node ? [node.const] : node.enum;
  if (!Array.isArray(values)) return kept;
  if (values.every((value) => typeof value === "string")) return { ...kept, type: "string", enum: values };
  // Only strings can be listed.
  return { ...kept, description: [node.description, `One of ${JSON.stringify(values)}.`].join(" ").trim() };
}

function subschemas(node: JsonSchema, convert: (child: unknown) => JsonSchema): JsonSchema {
  const { properties, required, items, prefixItems } = node;
  const choices = node.anyOf ?? node.oneOf;
  const tuple = prefixItems ?? items;
  const fields = isRecord(properties) ? Object.entries(properties) : undefined;
  return {
    ...(fields && { properties: Object.fromEntries(fields.map(([name, field]) => [name, convert(field)])) }),
    ...(fields && Array.isArray(required) && { required }),
    ...(Array.isArray(choices) && { anyOf: choices.map(convert) }),
    // Every array must say what its items are.
    ...([node.type].flat().includes("array") && {
      items: convert(Array.isArray(tuple) ? { anyOf: tuple } : items),
    }),
  };
}

function merge(first: JsonSchema, second: JsonSchema): JsonSchema {
  const merged = { ...first, ...second };
  if (isRecord(first.properties) && isRecord(second.properties)) {
    merged.properties = { ...first.properties, ...second.properties };
  }
  if (first.required && second.required)
    merged.required = [...new Set([first.required, second.required].flat())];
  return merged;
}

function resolve(root: JsonSchema, reference: string): JsonSchema {
  const steps = reference.split("/").slice(1);
  const target = steps.reduce<unknown>(
    (node, step) => (isRecord(node) ? node[step.replaceAll("~1", "/").replaceAll("~0", "~")] : undefined),
    root,
  );
  return isRecord(target) ? target : {};
}
