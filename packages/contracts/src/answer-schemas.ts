import { z } from "zod";
import { canonicalJson, isRecord } from "#base";
import type { JsonSchema } from "./names.ts";
import { schemaForModel } from "./tool.ts";

/**
 * A zod schema of an answer, beside the JSON Schema that stands for it in the definition. Its refinements
 * are code, which no JSON Schema can hold. `clauseId` is absent for the agent's `output`.
 */
export type AnswerSchema = { clauseId?: string; json: JsonSchema; zod: z.ZodType };

/** A symbol goes along when a definition is spread, and stays behind when it is stored. */
const SCHEMAS = Symbol.for("surety.answerSchemas");

export function answerSchemasOf(definition: object): readonly AnswerSchema[] {
  return (definition as { [SCHEMAS]?: AnswerSchema[] })[SCHEMAS] ?? [];
}

export function withAnswerSchemas<Definition extends object>(
  definition: Definition,
  schemas: readonly AnswerSchema[],
): Definition {
  return schemas.length > 0 ? { ...definition, [SCHEMAS]: schemas } : definition;
}

/** The zod schema that this very JSON Schema was made from. */
export function zodFor(definition: object, json: JsonSchema, clauseId?: string): z.ZodType | undefined {
  return answerSchemasOf(definition).find(
    (schema) => schema.clauseId === clauseId && canonicalJson(schema.json) === canonicalJson(json),
  )?.zod;
}

/** A definition as its author wrote it, with JSON Schemas in place of its zod schemas. It is not yet parsed. */
export function splitAnswerSchemas(
  written: unknown,
  owner: string,
): { data: unknown; schemas: AnswerSchema[] } {
  if (!isRecord(written)) return { data: written, schemas: [] };
  const schemas: AnswerSchema[] = [];
  const asData = (zod: unknown, clauseId?: string) => {
    if (!(zod instanceof z.ZodType)) return zod;
    const json = schemaForModel(zod, `${clauseId ? `clause "${clauseId}"` : "the output"} of ${owner}`);
    schemas.push({ clauseId, json, zod });
    return json;
  };
  const clauseAsData = (clause: unknown) =>
    isRecord(clause) && isRecord(clause.check) && clause.check.kind === "schema"
      ? { ...clause, check: { ...clause.check, schema: asData(clause.check.schema, String(clause.id)) } }
      : clause;

  const { output, contract } = written;
  const data = {
    ...written,
    output: asData(output),
    contract:
      isRecord(contract) && Array.isArray(contract.acceptance)
        ? { ...contract, acceptance: contract.acceptance.map(clauseAsData) }
        : contract,
  };
  return { data, schemas: [...schemas, ...answerSchemasOf(written)] };
}
