import { z } from "zod";
import * as contracts from "#contracts";
import { type JsonSchema, RunInput } from "#contracts";
import { InputCloudEvent } from "../ingress/envelope.ts";
import { AnyEvent, EVENTS, EventPage } from "../routes/event-schemas.ts";
import { portable, REFINEMENTS } from "./refinements.ts";

const FeedEvent = z.object({
  specversion: z.literal("1.0"),
  id: z.string(),
  source: z.string(),
  type: z.string().describe("`surety.` and the event's type."),
  subject: z.string().describe("The run's id."),
  time: z.iso.datetime(),
  datacontenttype: z.literal("application/json"),
  sequence: z.string().describe("The event's `seq`, padded with zeros."),
  data: AnyEvent.optional(),
  dataref: z
    .string()
    .optional()
    .describe("In place of `data` above 256 KB: the event's path on the gateway."),
});

const pascalCase = (type: string) =>
  type.replace(/(?:^|[._])(\w)/g, (_, letter: string) => letter.toUpperCase());

/** Every schema has the name by which the contracts export it, and an event's is like `RunAcceptedEvent`. */
const NAMED: Record<string, z.ZodType> = {
  ...Object.fromEntries(
    Object.entries<unknown>(contracts).filter(
      (entry): entry is [string, z.ZodType] => entry[1] instanceof z.ZodType,
    ),
  ),
  ...Object.fromEntries(EVENTS.map(([type, schema]) => [`${pascalCase(type)}Event`, schema])),
  Event: AnyEvent,
  EventPage,
  FeedEvent,
  InputCloudEvent: InputCloudEvent.extend({ data: RunInput.optional() }),
};

const names = new Map<z.core.$ZodType, string>(Object.entries(NAMED).map(([name, schema]) => [schema, name]));

/** Adds names and refinements to what `describe` recorded, and keeps them out of the schemas that models are shown. */
const metadata = Object.assign(z.registry<z.core.GlobalMeta>(), {
  get: (schema: z.core.$ZodType) => ({
    ...z.globalRegistry.get(schema),
    ...REFINEMENTS.get(schema),
    ...(names.has(schema) && { id: names.get(schema) }),
  }),
});

/** Gathers the named schemas that a document uses, under `prefix`. */
export class Components {
  readonly #prefix: string;
  readonly #target: "draft-2020-12" | "draft-7";
  readonly schemas: Record<string, JsonSchema> = {};

  constructor(prefix: string, target: "draft-2020-12" | "draft-7" = "draft-2020-12") {
    this.#prefix = prefix;
    this.#target = target;
  }

  /** The schema as JSON Schema, with a reference in place of each named one. */
  of(schema: z.ZodType): JsonSchema {
    const converted = z.toJSONSchema(z.object({ schema }), {
      target: this.#target,
      metadata,
      override({ jsonSchema }) {
        jsonSchema.pattern &&= portable(jsonSchema.pattern);
      },
    });
    const json = JSON.stringify(converted).replace(
      /"\$ref":"#\/(\$defs|definitions)\//g,
      `"$$ref":"${this.#prefix}`,
    );
    const { properties, $defs, definitions } = JSON.parse(json);
    Object.assign(this.schemas, $defs, definitions);
    return properties.schema;
  }
}

const SERVED = [
  "RunInput",
  "RunResult",
  "SuccessContract",
  "RepositoryRules",
  "AgentDefinition",
  "Event",
  "FeedEvent",
  "Rejection",
];

export function named(name: string): z.ZodType {
  const schema = NAMED[name];
  if (!schema) throw new Error(`No schema is named ${name}`);
  return schema;
}

/** Builders of JSON Schemas that stand alone, by name. */
export const standalone = Object.fromEntries(
  SERVED.map((name) => [
    name,
    () => {
      const components = new Components("#/$defs/");
      const root = components.of(named(name));
      return {
        $schema: "https://json-schema.org/draft/2020-12/schema",
        title: name,
        ...root,
        $defs: components.schemas,
      };
    },
  ]),
);
