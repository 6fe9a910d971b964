import { z } from "zod";
import { SuretyError } from "#base";
import { defineTool, Sha256, type ToolContext, toolOutput } from "#contracts";
import {
  type Content,
  hashOf,
  MAX_FILE_BYTES,
  missing,
  readInFolder,
  resolveInFolder,
  swapFile,
} from "#folders";
import { Path } from "./arguments.ts";
import { linesAsEvidence } from "./read.ts";
import { replaceOnce } from "./replace.ts";
import { admitWrite } from "./rules.ts";
import { decode, decodeOrRefuse, encode, linesOf } from "./text.ts";

const Text = z.string().max(MAX_FILE_BYTES / 4);
const ExpectedHash = Sha256.optional().describe(
  "The change is refused unless the file has this hash. Default: the hash you last saw.",
);

export const writeFile = defineTool({
  name: "write_file",
  description:
    "Create a text file, with its folders, or replace all of its content. For a part, use edit_file.",
  input: z.strictObject({ path: Path, content: Text, expectedHash: ExpectedHash }),
  folder: "write",
  secrets: [],
  confined: true,
  run: ({ content, ...target }, context) =>
    revise(target, context, (current) => ({
      bytes: inStyleOf(current, content),
      verb: current ? "Replaced" : "Created",
      startLine: 1,
      written: content,
    })),
});

export const editFile = defineTool({
  name: "edit_file",
  description:
    "Replace one piece of a text file. oldText must stand in the file exactly once, with its indentation.",
  input: z.strictObject({ path: Path, oldText: Text.min(1), newText: Text, expectedHash: ExpectedHash }),
  folder: "write",
  secrets: [],
  confined: true,
  run: ({ oldText, newText, ...target }, context) =>
    revise({ ...target, mustExist: true }, context, (current) => {
      if (!current) throw new SuretyError("no_file", `There is no file ${target.path}; create it first.`);
      const file = decodeOrRefuse(target.path, current.bytes);
      const { text, line } = replaceOnce(file.text, oldText, newText);
      return { bytes: encode({ ...file, text }), verb: "Edited", startLine: line, written: newText };
    }),
});

/** A model sees neither a BOM nor CRLF, so it can't be the one to keep them. */
function inStyleOf(current: Content | undefined, content: string): Buffer {
  const file = current && decode(current.bytes);
  if (!file) return Buffer.from(content);
  const crlf = file.text.includes("\r\n") && !/(?<!\r)\n/.test(file.text);
  const text = crlf ? content.replace(/\r?\n/g, "\r\n") : content;
  const outgrown = file.encoding === "latin1" && /[\u0100-\uffff]/.test(text);
  return outgrown ? Buffer.from(text) : encode({ ...file, text });
}

type Revision = { bytes: Buffer; verb: string; startLine: number; written: string };

async function revise(
  { path: given, expectedHash, mustExist }: { path: string; expectedHash?: string; mustExist?: true },
  context: ToolContext,
  change: (current: Content | undefined) => Revision,
) {
  const place = await resolveInFolder(context.dir, given, context.folder.hidden);
  const { path } = place;
  const admitted = admitWrite(path, context.folder);

  const compareAndChange = (current: Content | undefined) => {
    // A file that is gone can't be read again, so the hash last seen must not stand in its way.
    const expected = expectedHash ?? (current && context.folder.seenHash(path));
    if (expected === undefined || expected === current?.hash)
      return { ...change(current), replaced: !!current };
    // Small models fill in every parameter, and invent a hash for a file that they have not read.
    if (current && context.folder.seenHash(path) === undefined) {
      const remedy = "Leave expectedHash out, or read the file to get its hash";
      throw new SuretyError("conflict", `${path} doesn't have the hash ${expected}. ${remedy}.`);
    }
    const remedy = current ? "read it again and redo the change" : "it is gone, so leave expectedHash out";
    throw new SuretyError("conflict", `${path} has changed since it had the hash ${expected}; ${remedy}.`);
  };
  const before = await readInFolder(place);
  if (!before && mustExist) throw await missing(place, context.folder.hidden, "create it first");
  // Tried once beforehand, so that a refused change creates no folders.
  compareAndChange(before);
  const { bytes, verb, startLine, written, replaced } = await swapFile(
    place,
    context.signal,
    compareAndChange,
  );

  const hash = hashOf(bytes);
  return toolOutput({
    text: [`${verb} ${path}, hash ${hash}`, ...admitted.warnings(replaced)].join("\n"),
    facts: { path, hash },
    value: { path, hash },
    evidence: [linesAsEvidence(context, { path, hash, startLine, lines: linesOf(written) })],
    seen: { [path]: hash },
  });
}
