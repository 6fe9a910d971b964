import { compareNumber, isInteger, isNumber } from "lossless-json";
import { SuretyError } from "./errors.ts";
import { isRecord, MAX_NESTING } from "./parse.ts";

/** Whether this text is a number that JavaScript would turn into another. */
export function losesDigits(text: string): boolean {
  if (!isNumber(text)) return false;
  const number = Number(text);
  if (!Number.isFinite(number) || compareNumber(text, String(number)) !== 0) return true;
  return isInteger(text) && BigInt(number) !== BigInt(text);
}

/** What takes the place of a number that would lose digits. It may throw, to refuse it. */
export type OnInexact = (digits: string, path: readonly string[]) => unknown;

const MAY_LOSE_DIGITS = /\d[\d.]{15}|\d[eE][+-]?\d{3}/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

/** JSON.parse, but no number is rounded: by default, one that would be stays text. */
export function parseJson(json: string, onInexact: OnInexact = (digits) => digits): unknown {
  const value: unknown = JSON.parse(json);
  if (!MAY_LOSE_DIGITS.test(json)) return value;
  let inString = false;
  const quoted = json.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    return !inString && losesDigits(token) ? `"${token}"` : token;
  });
  return quoted.length === json.length ? value : replaceRounded(value, JSON.parse(quoted), onInexact);
}

/** Replaces, in place, each number in `value` that was rounded from the text at the same place in `source`. */
export function replaceRounded(
  value: unknown,
  source: unknown,
  onInexact: OnInexact,
  path: readonly string[] = [],
): unknown {
  if (typeof value === "number" && typeof source === "string")
    return value === Number(source) && losesDigits(source) ? onInexact(source, path) : value;
  // Deeper data is refused wherever it is read. The margin is for the envelope around it.
  if (!hasFields(value) || !hasFields(source) || path.length > 2 * MAX_NESTING) return value;
  for (const [name, inner] of Object.entries(value)) {
    const replaced = replaceRounded(inner, source[name], onInexact, [...path, name]);
    if (!Object.is(replaced, inner)) value[name] = replaced;
  }
  return value;
}

function hasFields(data: unknown): data is Record<string, unknown> {
  return isRecord(data) || Array.isArray(data);
}

export function describeInexact(digits: string, path: readonly string[]): string {
  const shown = digits.length > 40 ? `${digits.slice(0, 40)}…` : digits;
  return `${JSON.stringify(path.join(".").slice(0, 200))}: ${shown} can't be held exactly as a number`;
}

/** In inputs, signals, plans, checks and policies, these fields go to a tool or are compared with its answer. */
const TOOL_DATA = ["arguments", "params", "equals", "context", "payload"];

/** For what people write. Elsewhere in it, as in a JSON Schema's `maximum`, rounding harms nothing. */
export const refuseInexactToolData: OnInexact = (digits, path) => {
  if (!path.some((name) => TOOL_DATA.includes(name))) return Number(digits);
  throw new SuretyError("invalid_input", `${describeInexact(digits, path)}. Put it in quotes.`);
};
