import { withLiveClient } from "../connect.ts";
import { type ClientFlags, commandFor } from "../flags.ts";
import { followOrCancel } from "../following/follow.ts";
import { reportOf } from "../following/report.ts";
import { type RequestFlags, readRequest } from "../request.ts";
import { askedToEnd } from "../signals.ts";
import { print, printJson } from "../terminal.ts";

export async function run(request: string, flags: ClientFlags & RequestFlags): Promise<void> {
  const { input, attachments } = readRequest(request, flags);
  const { runId } = input;

  await withLiveClient(flags, async (client) => {
    const uploaded = await Promise.all(
      attachments.map((file) => client.artifacts.upload(file.content, file)),
    );
    const interrupted = askedToEnd();
    await client.submit({ ...input, attachments: uploaded });

    const settings = { quiet: flags.json ?? false, commandFor: commandFor(flags) };
    const result = await followOrCancel(client, runId, interrupted, settings);
    if (flags.json) printJson(await client.get(runId));
    else for (const line of reportOf(runId, result, settings.commandFor)) print(...line);
    process.exitCode = result.outcome === "completed" ? 0 : 1;
  });
}
