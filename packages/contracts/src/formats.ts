import { z } from "zod";
import { isRecord, SuretyError } from "#base";

/** What a database may hold. A release reads every format up to its own, and writes the database's. */
export type Format = 1 | 2;
export const NEWEST_FORMAT: Format = 2;

export class FormatError extends SuretyError {
  override name = "FormatError";

  constructor(feature: string, needed: Format = NEWEST_FORMAT) {
    super(
      "upgrade_unfinished",
      `${feature} needs format ${needed} of the database. Once no older Surety is running, run \`surety migrate --finish\`.`,
    );
  }
}

const OMITTABLE = z.registry();

/** An optional field of an event that only informs. A format that lacks it stores the event without it. */
export function omittable<Schema extends z.ZodType>(schema: Schema): z.ZodOptional<Schema> {
  const field = schema.optional();
  OMITTABLE.add(field);
  return field;
}

/** A copy of valid data without its `omittable` fields, at any depth. */
export function withoutOmittable(schema: z.core.$ZodType, data: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable)
    return withoutOmittable(schema.unwrap(), data);
  if (schema instanceof z.ZodUnion) {
    const option = schema.options.find((candidate) => z.safeParse(candidate, data).success);
    return option ? withoutOmittable(option, data) : data;
  }
  if (schema instanceof z.ZodArray && Array.isArray(data))
    return data.map((item) => withoutOmittable(schema.element, item));
  if (!((schema instanceof z.ZodObject || schema instanceof z.ZodRecord) && isRecord(data))) return data;

  const fields = Object.entries(data).flatMap(([name, value]) => {
    const field: z.core.$ZodType = schema instanceof z.ZodRecord ? schema.valueType : schema.shape[name];
    return OMITTABLE.has(field) ? [] : [[name, withoutOmittable(field, value)]];
  });
  return Object.fromEntries(fields);
}
