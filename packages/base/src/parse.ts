import { z } from "zod";
import { SuretyError } from "./errors.ts";

export const MAX_NESTING = 64;

/**
 * Parses what a person or another program wrote. Surety's own field names may be in snake_case, and
 * null counts as absent. Whatever the schema leaves open, such as a tool's arguments, passes untouched.
 */
export function parseUserData<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  what: string,
): z.output<Schema> {
  const invalid = (problem: string, options?: ErrorOptions) =>
    new SuretyError("invalid_input", `Invalid ${what}: ${problem}.`, options);
  if (nestsDeeperThan(MAX_NESTING, data)) throw invalid(`it nests deeper than ${MAX_NESTING} levels`);
  const parsed = schema.safeParse(respell(schema, data, invalid), { reportInput: true, error: listFields });
  if (!parsed.success) throw invalid(describeIssues(parsed.error.issues), { cause: parsed.error });
  return parsed.data;
}

export function nestsDeeperThan(levels: number, data: unknown): boolean {
  if (typeof data !== "object" || data === null) return false;
  return levels === 0 || Object.values(data).some((inner) => nestsDeeperThan(levels - 1, inner));
}

export function isRecord(data: unknown): data is Record<string, unknown> {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}

function respell(schema: z.core.$ZodType, data: unknown, invalid: (problem: string) => Error): unknown {
  if (schema instanceof z.ZodOptional) return respell(schema.unwrap(), data, invalid);
  if (schema instanceof z.ZodUnion) {
    const option = schema.options.find((candidate) => hasShapeOf(candidate, data));
    return option ? respell(option, data, invalid) : data;
  }
  if (schema instanceof z.ZodArray && Array.isArray(data)) {
    return data.map((item) => respell(schema.element, item, invalid));
  }
  if (!(schema instanceof z.ZodObject && isRecord(data))) return data;

  const fields = new Map<string, unknown>();
  for (const [written, value] of Object.entries(data)) {
    const name = written.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    const isKnown = Object.hasOwn(schema.shape, name);
    if (isKnown ? value == null : value === null && schema.def.catchall instanceof z.ZodNever) continue;
    if (!isKnown) fields.set(written, value);
    else if (fields.has(name)) throw invalid(`"${name}" is given in two spellings; keep one`);
    else fields.set(name, respell(schema.shape[name], value, invalid));
  }
  return Object.fromEntries(fields);
}

function hasShapeOf(schema: z.core.$ZodType, data: unknown): boolean {
  if (schema instanceof z.ZodArray) return Array.isArray(data);
  if (!(schema instanceof z.ZodObject && isRecord(data))) return false;
  return Object.entries(schema.shape).every(
    ([name, field]) => !(field instanceof z.ZodLiteral) || field.safeParse(data[name]).success,
  );
}

const KNOWN_FIELDS = "the fields here are";

/** A finished issue no longer has its schema, so the names that would have done go in its message. */
function listFields({ code, inst }: z.core.$ZodRawIssue): string | undefined {
  const names = code === "unrecognized_keys" && inst instanceof z.ZodObject ? Object.keys(inst.shape) : [];
  return names.length > 0 ? `${KNOWN_FIELDS} ${names.join(", ")}` : undefined;
}

const ISSUES_SHOWN = 3;

/** One line that names the fields at fault. */
export function describeIssues(issues: readonly z.core.$ZodIssue[], parent: PropertyKey[] = []): string {
  const shown = issues.slice(0, ISSUES_SHOWN).map((issue) => describeIssue(issue, parent));
  const hidden = issues.length - shown.length;
  return shown.join("; ") + (hidden > 0 ? `; and ${hidden} more` : "");
}

function describeIssue(issue: z.core.$ZodIssue, parent: PropertyKey[]): string {
  const path = [...parent, ...issue.path];
  const field = (...names: string[]) => JSON.stringify(z.core.toDotPath([...path, ...names]).slice(0, 200));
  if (issue.code === "unrecognized_keys") {
    const names = issue.keys.slice(0, ISSUES_SHOWN).map((key) => field(key));
    const remedy = issue.message.startsWith(KNOWN_FIELDS) ? issue.message : "remove it or check its spelling";
    return `unknown field ${names.join(", ")}; ${remedy}`;
  }
  if (path.length > 0 && "input" in issue && issue.input === undefined) return `${field()} is missing`;
  const at = path.length > 0 ? `${field()}: ` : "";
  if (
    issue.code === "invalid_type" &&
    issue.expected === "string" &&
    /number|boolean/.test(typeof issue.input)
  )
    return `${at}expected text; put ${String(issue.input)} in quotes`;
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return at + issue.message;

  // The branch that the writer meant is the one whose type matched.
  const wrongType = ([first]: z.core.$ZodIssue[]) =>
    first?.code === "invalid_type" && first.path.length === 0 ? first.expected : undefined;
  const meant = issue.errors.find((branch) => !wrongType(branch));
  return meant ? describeIssues(meant, path) : `${at}expected ${issue.errors.map(wrongType).join(" or ")}`;
}
