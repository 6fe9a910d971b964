import { z } from "zod";
import { clip, SuretyError } from "#base";
import { defineTool, type Evidence, type ToolContext, toolOutput } from "#contracts";
import { missing, readInFolder, resolveInFolder } from "#folders";
import { Path } from "./arguments.ts";
import { decodeOrRefuse, linesOf } from "./text.ts";

/** Small enough to reach the model whole: a cut in the middle would hide lines that the heading names. */
const PAGE_CHARS = 15_000;

export const readFile = defineTool({
  name: "read_file",
  description:
    "Read a text file. The first line gives the lines shown and the file's hash; the content follows. " +
    "A long file comes a page at a time: go on with startLine.",
  input: z.strictObject({
    path: Path,
    startLine: z.int().positive().optional().describe("From 1."),
    endLine: z.int().positive().optional().describe("Inclusive."),
  }),
  effect: "read",
  folder: "read",
  secrets: [],
  confined: true,
  async run({ path: given, startLine = 1, endLine = Infinity }, context) {
    const place = await resolveInFolder(context.dir, given, context.folder.hidden);
    const { path } = place;
    const content = await readInFolder(place);
    if (!content) throw await missing(place, context.folder.hidden, "list the files to find it");
    const { text, encoding } = decodeOrRefuse(path, content.bytes);
    const lines = linesOf(text);
    if (startLine > Math.min(Math.max(lines.length, 1), endLine)) {
      throw new SuretyError("bad_range", `${path} has ${lines.length} lines; give a range within them.`);
    }

    const asked = lines.slice(startLine - 1, endLine);
    const page = firstPage(asked);
    const last = startLine + page.length - 1;
    const shown = page.join("\n");
    const heading = [
      `${path}: ${lines.length === 0 ? "empty" : `lines ${startLine}-${last} of ${lines.length}`}`,
      `hash ${content.hash}`,
      ...(encoding === "latin1" ? ["not UTF-8, shown as Latin-1"] : []),
      ...(page.length < asked.length ? [`go on with startLine ${last + 1}`] : []),
    ];
    return toolOutput({
      text: `${heading.join(", ")}\n${clip(shown, PAGE_CHARS)}`,
      facts: { path, hash: content.hash, lines: lines.length },
      value: { path, hash: content.hash, content: shown },
      evidence: [linesAsEvidence(context, { path, hash: content.hash, startLine, lines: page })],
      seen: { [path]: content.hash },
    });
  },
});

function firstPage(lines: string[]): string[] {
  let chars = 0;
  const overflow = lines.findIndex((line) => (chars += line.length + 1) > PAGE_CHARS);
  return overflow === -1 ? lines : lines.slice(0, Math.max(overflow, 1));
}

type Excerpt = { path: string; hash: string; startLine: number; lines: string[] };

export function linesAsEvidence(context: ToolContext, { path, hash, startLine, lines }: Excerpt): Evidence {
  const range = lines.length === 0 ? "" : `#L${startLine}-L${startLine + lines.length - 1}`;
  return {
    kind: "file",
    uri: `file:${path.replace(/[%#?\p{Cc}]/gu, encodeURIComponent)}${range}`,
    summary: `${path} at hash ${hash}`,
    artifact: context.store(lines.map((line) => `${line}\n`).join(""), { mediaType: "text/plain" }),
  };
}
