import { styleText } from "node:util";

/*
 * All that the command line writes goes through here. Text is never trusted: it may be a model's, a
 * tool's or another user's, so a character that would steer the terminal or start a line is spelt out.
 */

type Style = "bold" | "dim" | "green" | "red" | "yellow";
export type Part = string | { style: Style; text: string };
export type Line = Part[];

export const paint = (style: Style, text: string): Part => ({ style, text });

const STEERING = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const CLEAR_LINE = "\r\x1b[K";

export function spellOut(text: string): string {
  return text.replace(STEERING, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function render(stream: NodeJS.WriteStream, line: Line): string {
  const colours = stream.isTTY && stream.hasColors();
  return line
    .map((part) => {
      const text = spellOut((typeof part === "string" ? part : part.text).replaceAll("\t", "  "));
      return colours && typeof part !== "string" ? styleText(part.style, text) : text;
    })
    .join("");
}

let showsStatus = false;

function write(stream: NodeJS.WriteStream, text: string): void {
  if (showsStatus) process.stderr.write(CLEAR_LINE);
  showsStatus = false;
  stream.write(text);
}

/** One line of what was asked for, on standard output. */
export function print(...line: Line): void {
  write(process.stdout, `${render(process.stdout, line)}\n`);
}

/** One line of progress or advice, on standard error. */
export function note(...line: Line): void {
  write(process.stderr, `${render(process.stderr, line)}\n`);
}

export function prompt(...line: Line): void {
  write(process.stderr, render(process.stderr, line));
}

/** At a terminal, a line that the next one replaces. It keeps the text's end, and allows for wide characters. */
export function status(text: string): void {
  if (!process.stderr.isTTY) return;
  const room = Math.max(10, Math.floor(process.stderr.columns / 2) - 1);
  prompt(paint("dim", spellOut(text.replace(/\s+/g, " ")).slice(-room)));
  showsStatus = true;
}

/** The escapes are JSON's own, so the data is unchanged. */
export function printJson(data: unknown): void {
  write(process.stdout, `${spellOut(JSON.stringify(data))}\n`);
}

/** A file or a pipe gets the very bytes of this JSON. A terminal gets what could steer it escaped. */
export function printExactly(json: string): void {
  if (process.stdout.isTTY) print(json.trimEnd());
  else write(process.stdout, json);
}

export function printTable(headings: string[], rows: string[][]): void {
  const widths = headings.map((heading, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), heading.length),
  );
  const aligned = (cells: string[]) =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  print(paint("dim", aligned(headings)));
  for (const row of rows) print(aligned(row));
}

/** Text of many lines behind a margin, so that none of them can pass for Surety's own. */
export function quoted(text: string, margin = "  │ "): Line[] {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => [paint("dim", margin), line]);
}

export async function flush(): Promise<void> {
  write(process.stderr, "");
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((sent) => stream.write("", sent))),
  );
}

/** A reader such as `head` may leave early. That must not end a command halfway, with a stack to stop. */
export function outliveReaders(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
    });
  }
}
