import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { exportRun } from "#audit";
import { SuretyError } from "#base";
import { withReadingClient } from "../connect.ts";
import { fileFailure, STANDARD_STREAM } from "../files.ts";
import type { ClientFlags } from "../flags.ts";
import { note, paint, print, printExactly, printJson } from "../terminal.ts";

export function exportTo(runId: string, flags: ClientFlags & { output?: string }): Promise<void> {
  return withReadingClient(flags, async (client) => {
    const { status } = await client.get(runId);
    const { output: file = `${runId}.jsonl` } = flags;
    let digest = "";
    async function* lines() {
      digest = yield* exportRun(client, runId);
    }
    const isPiped = file === STANDARD_STREAM;
    if (isPiped) for await (const line of lines()) printExactly(line);
    else await writeWhole(file, lines()).catch(fileFailure("write", file));

    if (flags.json && !isPiped) return printJson({ runId, file, digest });
    const tell = isPiped ? note : print;
    tell(
      `Wrote ${isPiped ? `run ${runId}` : file}`,
      status === "finished" ? "" : ", as far as the run has come",
    );
    tell(paint("dim", `Digest ${digest}`));
  });
}

/** An earlier file of that name stays until the new one is whole. It holds prompts and outputs, so it is private. */
async function writeWhole(file: string, lines: AsyncIterable<string>): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new SuretyError(
      "invalid_input",
      `Can't write ${file}: it is not a plain file. Name one, or - for standard output.`,
    );
  const draft = `${file}.${randomUUID().slice(0, 8)}`;
  try {
    await pipeline(lines, createWriteStream(draft, { flags: "wx", mode: 0o600 }));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
