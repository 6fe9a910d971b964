import { exportRun } from "#audit";
import { withReadingClient } from "../connect.ts";
import { STANDARD_STREAM, writeWhole } from "../files.ts";
import type { ClientFlags } from "../flags.ts";
import { note, paint, print, printExactly, printJson } from "../terminal.ts";

/** An export holds prompts and outputs. */
const PRIVATE = 0o600;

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
    else await writeWhole(file, lines(), PRIVATE);

    if (flags.json && !isPiped) return printJson({ runId, file, digest });
    const tell = isPiped ? note : print;
    tell(
      `Wrote ${isPiped ? `run ${runId}` : file}`,
      status === "finished" ? "" : ", as far as the run has come",
    );
    tell(paint("dim", `Digest ${digest}`));
  });
}
