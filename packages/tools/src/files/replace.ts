import { SuretyError } from "#base";
import { appearanceOf, spelledOut } from "#folders";
import { withLf, withoutBom } from "./text.ts";

/** Replaces the one place where `oldText` stands, whatever its line endings. All else stays as it is. */
export function replaceOnce(text: string, oldText: string, newText: string): { text: string; line: number } {
  const plain = withLf(text);
  const before = withLf(withoutBom(oldText));
  const after = withLf(withoutBom(newText));
  const at = plain.indexOf(before);
  if (at === -1) {
    const hint = lookAlikeIn(plain, before) ?? "read it and copy the text exactly";
    throw new SuretyError("no_match", `oldText is not in the file; ${hint}.`);
  }
  const line = lineAt(plain, at);
  const again = plain.indexOf(before, at + 1);
  if (again !== -1) {
    throw new SuretyError(
      "many_matches",
      `oldText stands at line ${line} and again at line ${lineAt(plain, again)}; include more of the text around it.`,
    );
  }

  // Context that the edit only repeats keeps its own endings.
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const start = offsetIn(text, at + head);
  const end = offsetIn(text, at + before.length - tail);
  const endings = text.slice(start, end).match(/\r?\n/g) ?? [];
  const usual = endingNear(text, start);
  let next = 0;
  const inserted = after.slice(head, after.length - tail).replaceAll("\n", () => endings[next++] ?? usual);
  return { text: text.slice(0, start) + inserted + text.slice(end), line };
}

/** Copying can't help where the file's characters only look like those that a model types. */
function lookAlikeIn(text: string, wanted: string): string | undefined {
  const shown = appearanceOf(text);
  const at = shown.indexOf(appearanceOf(wanted));
  if (at === -1) return undefined;
  const line = lineAt(shown, at);
  const lines = text.split("\n").slice(line - 1, line - 1 + wanted.split("\n").length);
  return `from line ${line} it has the look-alike ${spelledOut(lines.join("\n").slice(0, 2_000))}, as a JSON string`;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let index = 0; index < offset; index++) if (text[index] === "\n") line++;
  return line;
}

/** From an offset in the text with LF endings to the same place in the text as it is. */
function offsetIn(text: string, plainOffset: number): number {
  let offset = 0;
  for (let count = 0; count < plainOffset; count++) offset += text.startsWith("\r\n", offset) ? 2 : 1;
  return offset;
}

function endingNear(text: string, offset: number): string {
  const following = text.indexOf("\n", offset);
  return text[(following === -1 ? text.lastIndexOf("\n") : following) - 1] === "\r" ? "\r\n" : "\n";
}
