import { LosslessNumber, stringify } from "lossless-json";
import {
  describeInexact,
  isRecord,
  MAX_NESTING,
  messageOf,
  nestsDeeperThan,
  type OnInexact,
  parseJson,
} from "#base";
import type { ModelCall } from "#contracts";

/**
 * JSON as a model writes it: bare, or as the whole of a Markdown code block. Nothing is repaired, and a
 * number that would lose digits stays text.
 */
export function readJson(text: string, onInexact?: OnInexact): { value: unknown } | { problem: string } {
  try {
    const value = parseJson(insideFence(text) ?? text.trim(), onInexact);
    return nestsDeeperThan(MAX_NESTING, value)
      ? { problem: `it nests deeper than ${MAX_NESTING} levels` }
      : { value };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** Undefined unless the whole text is one code block. */
export function insideFence(text: string): string | undefined {
  return /^```(?:json)?([\s\S]*)```$/i.exec(text.trim())?.[1];
}

/** Stage 4. Arguments are always an object, so nothing means `{}`, and a string may hold them once more. */
export function readArguments(json: string): Pick<ModelCall, "arguments" | "malformed"> {
  let inexact: string | undefined;
  // The arguments keep the digits as text, so that the history shows the model what it wrote.
  const note: OnInexact = (digits, path) => {
    inexact ??= describeInexact(digits, path);
    return digits;
  };
  let read = readJson(json.trim() || "{}", note);
  if ("value" in read && typeof read.value === "string") read = readJson(read.value || "{}", note);
  if ("problem" in read)
    return { arguments: {}, malformed: `The arguments are not valid JSON: ${read.problem}` };
  const value = read.value ?? {};
  if (!isRecord(value)) return { arguments: {}, malformed: "The arguments must be a JSON object." };
  if (inexact === undefined) return { arguments: value };
  const remedy = "Give it in quotes where the tool takes text, or round it if its last digits don't matter";
  return { arguments: value, malformed: `The arguments were refused. ${inexact}. ${remedy}.` };
}

/** For arguments that arrive inside other JSON. `writeArguments` gives their numbers back as they came. */
export const keepDigits = (digits: string): unknown => new LosslessNumber(digits);

export function writeArguments(value: unknown): string {
  return stringify(value) ?? "";
}

/** One event of a reply. Only the numbers in a call's arguments must be exact. */
export function readEvent(json: string): unknown {
  return parseJson(json, (digits, path) =>
    path.includes("arguments") || path.includes("input") ? keepDigits(digits) : Number(digits),
  );
}

export function isWholeJson(text: string): boolean {
  return text.trimEnd().endsWith("}") && "value" in readJson(text);
}

/** Plain joining comes first: any cleverness could change a value that was valid. */
export function joinFragments(fragments: string[]): string {
  const joined = fragments.join("");
  if (fragments.length < 2 || "value" in readJson(joined)) return joined;

  // Some servers send "{}" as a placeholder, before the arguments or after them.
  const closed = fragments.at(-1) === "{}" && isWholeJson(joined.slice(0, -2));
  const real = fragments.slice(fragments[0] === "{}" && !closed ? 1 : 0, closed ? -1 : undefined);
  const last = real.at(-1) ?? "";
  const earlier = real.slice(0, -1);
  // Others send all the text so far each time, or say it all again at the end.
  const restates = earlier.every((fragment) => last.startsWith(fragment)) || earlier.join("") === last;
  return restates && isWholeJson(last) ? last : real.join("");
}
