import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { z } from "zod";
import { isRecord } from "#base";
import type { JsonSchema } from "#contracts";

const timeOfDay = z.iso.datetime({ offset: true, local: true });
const FORMATS: Record<string, z.ZodType> = {
  uri: z.url(),
  url: z.url(),
  email: z.email({ pattern: z.regexes.rfc5322Email }),
  uuid: z.guid(),
  hostname: z.hostname(),
  ipv4: z.ipv4(),
  ipv6: z.ipv6(),
  date: z.iso.date(),
  "date-time": z.iso.datetime({ offset: true }),
  time: z.string().refine((time) => timeOfDay.safeParse(`2000-01-01T${time}`).success),
  duration: z.iso.duration(),
};

/** `filling` writes the schema's defaults into the value that it is given. */
export type Compiled = { plain: ValidateFunction; filling: ValidateFunction };

const compiled = new WeakMap<JsonSchema, Compiled>();

/** Formats and `multipleOf` mean what they mean in zod, so a schema says the same as code and as data. */
export function compile(schema: JsonSchema): Compiled {
  // As a JSON Schema, zod's inner form would let nearly any answer pass.
  if (isRecord(schema.def) && "type" in schema.def)
    throw new Error("it is a zod schema; give z.toJSONSchema of it");
  const { $schema: _, $async: __, ...rules } = schema;
  const both = compiled.get(schema) ?? {
    plain: compiler(false).compile(rules),
    filling: compiler(true).compile(rules),
  };
  compiled.set(schema, both);
  return both;
}

/** Each schema gets a compiler of its own, so that one tenant's `$id` can't collide with another's. */
function compiler(useDefaults: boolean): Ajv2020 {
  const ajv = new Ajv2020({ strict: false, allErrors: true, logger: false, useDefaults });
  for (const [name, format] of Object.entries(FORMATS))
    ajv.addFormat(name, (text) => format.safeParse(text).success);
  return ajv.removeKeyword("multipleOf").addKeyword({
    keyword: "multipleOf",
    type: "number",
    errors: false,
    error: { message: ({ schema }) => `must be a multiple of ${schema}` },
    validate: (step: number, value: number) => z.number().multipleOf(step).safeParse(value).success,
  });
}
