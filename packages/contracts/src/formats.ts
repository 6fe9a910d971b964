import { z } from "zod";
import { SuretyError } from "#base";
import { walk } from "./walk.ts";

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
  return walk(schema, data, (part) => !OMITTABLE.has(part));
}
