import { z } from "zod";
import { isRecord } from "#base";

/** By argument name, with dots for nested ones: a pattern, a value, or a range of numbers. */
export const ArgumentPatterns = z.record(
  z.string(),
  z.union([
    z.string(),
    z.number(),
    z.boolean(),
    z.strictObject({ above: z.number().optional(), below: z.number().optional() }),
  ]),
);
export type ArgumentPatterns = z.infer<typeof ArgumentPatterns>;

export function argumentsFit(
  patterns: ArgumentPatterns = {},
  argumentAt: (path: string) => unknown,
): boolean {
  return Object.entries(patterns).every(([path, wanted]) => holds(wanted, argumentAt(path)));
}

export function valueAt(data: unknown, path: string): unknown {
  return path.split(".").reduce((inner, name) => (isRecord(inner) ? inner[name] : undefined), data);
}

function holds(wanted: ArgumentPatterns[string], value: unknown): boolean {
  if (typeof wanted === "string") return typeof value === "string" && fits(wanted, value);
  if (typeof wanted !== "object") return wanted === value;
  return (
    typeof value === "number" && value > (wanted.above ?? -Infinity) && value < (wanted.below ?? Infinity)
  );
}

/** `*` stands for any text. A regular expression could be made to backtrack for minutes by a model's text. */
export function fits(pattern: string, text: string): boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return text === first;
  let position = text.startsWith(first) ? first.length : Infinity;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    position = found < 0 || position === Infinity ? Infinity : found + part.length;
  }
  return position <= text.length - last.length && text.endsWith(last);
}
