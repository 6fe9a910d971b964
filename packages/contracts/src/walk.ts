import { z } from "zod";
import { isRecord } from "#base";

type Schema = z.core.$ZodType;

/**
 * Copies data, asking `keep` about each part with that part's schema. A field that is not kept is left out.
 * It doesn't enter what the schema leaves open, such as a tool's arguments.
 */
export function walk(
  schema: Schema,
  data: unknown,
  keep: (schema: Schema, part: unknown) => boolean,
): unknown {
  if (data === undefined || !keep(schema, data)) return undefined;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable)
    return walk(schema.unwrap(), data, keep);
  if (schema instanceof z.ZodUnion) {
    const option = schema.options.find((candidate) => z.safeParse(candidate, data).success);
    return option ? walk(option, data, keep) : data;
  }
  if (schema instanceof z.ZodArray && Array.isArray(data))
    return data.map((item) => walk(schema.element, item, keep));
  if (!((schema instanceof z.ZodObject || schema instanceof z.ZodRecord) && isRecord(data))) return data;

  const fields = Object.entries(data).map(([name, value]) => {
    const field: Schema =
      schema instanceof z.ZodRecord ? schema.valueType : (schema.shape[name] ?? z.unknown());
    return [name, walk(field, value, keep)];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
