import { textIn } from "#base";
import { defineTool, FILE_CHECK, FileCheckArguments, toolOutput } from "#contracts";
import { readInside, storeFile } from "./read.ts";

export const fileCheckTool = defineTool({
  name: FILE_CHECK,
  description: "Look at one file in the folder.",
  input: FileCheckArguments,
  effect: "read",
  folder: "read",
  async run({ path }, context) {
    const file = await readInside(path, context);
    const summary = file ? `${path} has ${file.bytes.length} bytes.` : `${path} does not exist.`;
    const artifact = file
      ? storeFile(path, file.bytes, context)
      : context.store(summary, { mediaType: "text/plain" });
    const facts = file ? { exists: true, sha256: file.hash } : { exists: false };
    return toolOutput({
      text: summary,
      facts,
      value: { ...facts, text: file && textIn(file.bytes) },
      evidence: [{ kind: "file", uri: `file:${path}`, summary, artifact }],
    });
  },
});
