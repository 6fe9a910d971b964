import { existsSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { AgentDefinition, currentVersion, eventSchemas, Pins } from "../../packages/contracts/src/index.ts";

/** A format has this file from its release on. It holds JSON Schemas: `agent`, `pins`, and each `type@version`. */
export const fileOf = (format) =>
  new URL(`../../packages/runtime/src/formats/format-${format}.json`, import.meta.url);

export const frozenSchemas = (format) =>
  existsSync(fileOf(format)) ? JSON.parse(readFileSync(fileOf(format), "utf8")) : undefined;

export function jsonSchemaOf(schema) {
  const override = ({ jsonSchema }) => delete jsonSchema.description;
  const { $schema: _, ...shape } = z.toJSONSchema(schema, { override });
  return JSON.parse(JSON.stringify(shape));
}

export function currentSchemas() {
  const events = Object.entries(eventSchemas).map(([type, data]) => [
    `${type}@${currentVersion(type)}`,
    data,
  ]);
  const all = [...events, ["agent", AgentDefinition], ["pins", Pins]];
  return Object.fromEntries(all.map(([name, schema]) => [name, jsonSchemaOf(schema)]));
}

/** What a released format holds and today's schemas would not read. A later version has its upcaster. */
export function unreadable(released, current) {
  return Object.entries(released).flatMap(([name, schema]) => {
    if (name in current) return narrowings(schema, current[name], name);
    const isUpcast = Object.keys(current).some((now) => now.startsWith(name.replace(/\d+$/, "")));
    return isUpcast ? [] : [`${name} is gone`];
  });
}

const branchesOf = (schema) => schema.anyOf ?? schema.oneOf ?? [schema];
const valuesOf = (schema) => schema.enum ?? ("const" in schema ? [schema.const] : undefined);
const NESTED = ["items", "additionalProperties", "propertyNames"];
const STRUCTURE = ["properties", "required", "enum", "const"];

/** A schema may gain optional fields, values and branches, and lose limits. Anything else is reported. */
function narrowings(old, now, at) {
  if (isDeepStrictEqual(old, now) || old === false) return [];
  if (now === false) return [`${at} is gone`];
  const [before, after] = [branchesOf(old), branchesOf(now)];
  if (before.length > 1 || after.length > 1) {
    const isLost = (branch) => after.every((other) => narrowings(branch, other, at).length > 0);
    return before.some(isLost) ? [`${at} has lost or narrowed a branch`] : [];
  }
  const values = valuesOf(now);
  return [
    ...(values ? (valuesOf(old) ?? ["any"]) : [])
      .filter((value) => !values.includes(value))
      .map((value) => `${at} no longer takes ${value}`),
    ...(now.required ?? [])
      .filter((key) => !old.required?.includes(key))
      .map((key) => `${at}.${key} is now required`),
    ...Object.entries(old.properties ?? {}).flatMap(([key, field]) =>
      narrowings(field, now.properties?.[key] ?? false, `${at}.${key}`),
    ),
    ...Object.keys(now).flatMap((key) => {
      if (key === "$defs" && !old.$defs) return [];
      if (STRUCTURE.includes(key) || isDeepStrictEqual(old[key], now[key])) return [];
      return NESTED.includes(key) ? narrowings(old[key] ?? {}, now[key], at) : [`${at} has another ${key}`];
    }),
  ];
}
