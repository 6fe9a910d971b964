import { parse, stringify } from "lossless-json";
import type { z } from "zod";
import { describeIssues, isRecord, messageOf } from "#base";
import type { JsonSchema, Verdict } from "#contracts";
import { inTime, type Runtime } from "#runtime";
import { type Compiled, compile } from "./json-schema.ts";

/** `answer` has the schema's defaults filled in. Without any, it is the very text that was given. */
export type Fit = { verdict: Verdict; answer: string };

type Parsed = { value: unknown } | Verdict;

const MAX_FAULTS = 10;

/** Holds an answer to the zod schema that its JSON Schema was made from, or else to the JSON Schema. */
export async function fit(runtime: Runtime, answer: string, json: JsonSchema, zod?: z.ZodType): Promise<Fit> {
  let value: unknown;
  try {
    value = JSON.parse(answer);
  } catch (error) {
    return {
      answer,
      verdict: { passed: false, detail: `it is not JSON: ${messageOf(error)}. Answer with the JSON alone` },
    };
  }
  const parsed = zod ? await byZod(runtime, value, zod) : byJsonSchema(value, json);
  if (!("value" in parsed)) return { answer, verdict: parsed };
  return { answer: withDefaults(answer, parsed.value), verdict: { passed: true, detail: "it fits" } };
}

async function byZod(runtime: Runtime, value: unknown, schema: z.ZodType): Promise<Parsed> {
  try {
    const { data, error } = await inTime(runtime, () => schema.safeParseAsync(value, { reportInput: true }));
    return error ? { passed: false, detail: describeIssues(error.issues) } : { value: data };
  } catch (error) {
    // A refinement such as `new URL(text)` throws at a wrong answer, so another answer may well help.
    return { passed: false, detail: `the schema's code failed on it: ${messageOf(error)}` };
  }
}

function byJsonSchema(value: unknown, schema: JsonSchema): Parsed {
  let validators: Compiled;
  try {
    validators = compile(schema);
  } catch (error) {
    return { passed: false, broken: true, detail: `the schema is not valid: ${messageOf(error)}` };
  }
  const { plain, filling } = validators;
  const filled = structuredClone(value);
  if (filling(filled)) return { value: filled };
  // A default may itself break the schema, as `null` for a string does. That is no fault of the answer's.
  if (plain(value)) return { value };
  const faults = (plain.errors ?? []).map(
    ({ instancePath, message }) => `${instancePath || "it"} ${message}`,
  );
  return { passed: false, detail: faults.slice(0, MAX_FAULTS).join("; ") };
}

/** Only adds what is missing. What the model wrote stays, to the last digit, so the schema still parses it. */
function withDefaults(answer: string, parsed: unknown): string {
  let isChanged = false;
  function fill(written: unknown, full: unknown): void {
    if (Array.isArray(written) && Array.isArray(full) && written.length === full.length) {
      for (const [index, item] of written.entries()) fill(item, full[index]);
    }
    if (!isRecord(written) || !isRecord(full) || Object.getPrototypeOf(written) !== Object.prototype) return;
    for (const [name, value] of Object.entries(full)) {
      if (Object.hasOwn(written, name)) fill(written[name], value);
      else if (value !== undefined) [written[name], isChanged] = [value, true];
    }
  }
  const written = parse(answer, null, { onDuplicateKey: ({ newValue }) => newValue });
  fill(written, parsed);
  return isChanged ? (stringify(written) ?? answer) : answer;
}
