import { isRecord } from "./parse.ts";

/** At most `maxChars`, keeping both ends: the start says what it is, and errors come last. */
export function clip(text: string, maxChars: number, size = `${text.length} characters`): string {
  if (text.length <= maxChars) return text;
  const marker = `\n[… ${size} in all …]\n`;
  const half = Math.floor((maxChars - marker.length) / 2);
  if (half <= 0) return brief(text, maxChars);
  return wholeCharacters(text.slice(0, half)) + marker + wholeCharacters(text.slice(-half));
}

/** One line of at most `maxChars`. */
export function brief(text: string, maxChars: number): string {
  const line = text
    .slice(0, maxChars * 4)
    .replace(/\s+/g, " ")
    .trim();
  return line.length <= maxChars ? line : `${wholeCharacters(line.slice(0, maxChars - 1))}…`;
}

/** Drops the half of a surrogate pair that a cut left at either end. */
export function wholeCharacters(slice: string): string {
  return slice.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}

/** JSON with its keys sorted, so that equal data gives equal text. */
export function canonicalJson(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}
