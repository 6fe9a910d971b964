import { isRecord, MAX_NESTING, messageOf, nestsDeeperThan } from "#base";
import type { ModelCall } from "#contracts";

/** JSON as a model writes it: bare, or as the whole of a Markdown code block. Nothing is repaired. */
export function readJson(text: string): { value: unknown } | { problem: string } {
  try {
    const value: unknown = JSON.parse(insideFence(text) ?? text.trim());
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
  let read = readJson(json.trim() || "{}");
  if ("value" in read && typeof read.value === "string") read = readJson(read.value || "{}");
  if ("problem" in read)
    return { arguments: {}, malformed: `The arguments are not valid JSON: ${read.problem}` };
  const value = read.value ?? {};
  return isRecord(value)
    ? { arguments: value }
    : { arguments: {}, malformed: "The arguments must be a JSON object." };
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
