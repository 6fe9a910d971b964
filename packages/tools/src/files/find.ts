import { z } from "zod";
import { brief, messageOf, SuretyError } from "#base";
import { defineTool, toolOutput } from "#contracts";
import { readInFolder } from "#folders";
import { Glob, Subfolder } from "./arguments.ts";
import { matchInTime } from "./match-timeout.ts";
import { decode, linesOf } from "./text.ts";
import { walkFiles } from "./walk.ts";

const MAX_FILES = 1000;
const MAX_MATCHES = 200;
const MAX_SEARCHED_BYTES = 2 * 2 ** 20;
const MATCH_CHARS = 240;
const STOPPED_EARLY = "[Stopped early; narrow it with path or glob.]";

export const listFiles = defineTool({
  name: "list_files",
  description: "List the files in the working folder and its subfolders, without those that git ignores.",
  input: z.strictObject({ path: Subfolder, glob: Glob }),
  effect: "read",
  folder: "read",
  secrets: [],
  confined: true,
  async run(where, context) {
    const paths: string[] = [];
    const complete = await walkFiles(where, context, ({ path }) => paths.push(path) <= MAX_FILES);
    const files = paths.slice(0, MAX_FILES);
    return toolOutput({
      text: [files.join("\n") || "No files.", ...(complete ? [] : [STOPPED_EARLY])].join("\n"),
      facts: { count: files.length, complete },
      value: files,
    });
  },
});

export const searchFiles = defineTool({
  name: "search_files",
  description:
    "Find the lines that match a regular expression, as path:line: text. Skips binary files and those that git ignores.",
  input: z.strictObject({
    pattern: z.string().min(1).max(2000).describe("A JavaScript regular expression, without slashes."),
    path: Subfolder,
    glob: Glob,
    ignoreCase: z.boolean().optional(),
  }),
  effect: "read",
  folder: "read",
  secrets: [],
  confined: true,
  async run({ pattern, ignoreCase, ...where }, context) {
    const regex = compile(pattern, ignoreCase ? "i" : "");
    const found: string[] = [];
    let skipped = 0;
    const complete = await walkFiles(where, context, async (place) => {
      const content = await readInFolder(place, MAX_SEARCHED_BYTES).catch(() => undefined);
      if (!content) skipped++;
      const lines = linesOf((content && decode(content.bytes)?.text) ?? "");
      return matchInTime(() =>
        lines.every((line, index) => {
          const at = line.search(regex);
          if (at !== -1) found.push(`${place.path}:${index + 1}: ${around(line, at)}`);
          return found.length <= MAX_MATCHES;
        }),
      );
    });
    const matches = found.slice(0, MAX_MATCHES);
    return toolOutput({
      text: [
        matches.join("\n") || "No matches.",
        ...(skipped > 0 ? [`[Not searched: ${skipped} that are links, unreadable or over 2 MiB.]`] : []),
        ...(complete ? [] : [STOPPED_EARLY]),
      ].join("\n"),
      facts: { count: matches.length, complete },
      value: matches,
    });
  },
});

function compile(pattern: string, flags: string): RegExp {
  try {
    // Unicode mode refuses needless escapes such as \-, so it is on only where the pattern needs it.
    return new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? `${flags}u` : flags);
  } catch (error) {
    throw new SuretyError(
      "bad_pattern",
      `${messageOf(error)}; put \\ before a character that is meant literally.`,
    );
  }
}

function around(line: string, at: number): string {
  return brief(at < MATCH_CHARS / 2 ? line : `…${line.slice(at - MATCH_CHARS / 4)}`, MATCH_CHARS);
}
