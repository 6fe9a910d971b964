import { NO_PATCH, patchOf } from "#audit";
import type { Client } from "#client";
import type { RunInput, RunResult } from "#contracts";
import { withLiveClient } from "../connect.ts";
import { requireWritable, writeWhole } from "../files.ts";
import { type ClientFlags, commandFor } from "../flags.ts";
import { followOrCancel } from "../following/follow.ts";
import { reportOf } from "../following/report.ts";
import { requireOutside } from "../held-out.ts";
import { dataDirOf } from "../local/find.ts";
import { type RequestFlags, readRequest } from "../request.ts";
import { askedToEnd } from "../signals.ts";
import { summaryOf } from "../summary.ts";
import { note, print, printJson } from "../terminal.ts";

type RunFlags = ClientFlags & RequestFlags & { timeout?: number; patch?: string; summary?: string };

export async function run(request: string, flags: RunFlags): Promise<void> {
  const prepared = readRequest(request, flags);
  const { runId } = prepared.input;
  for (const file of [flags.patch, flags.summary]) if (file !== undefined) requireWritable(file);
  if (flags.heldOut !== undefined && !process.env.SURETY_URL) {
    const { defaultFolder, findConfig, loadProject } = await import("#host");
    const project = await loadProject(findConfig(flags), dataDirOf(flags));
    requireOutside(flags.heldOut, defaultFolder(project, flags.dir));
  }

  await withLiveClient(flags, async (client) => {
    const input = await withUploads(client, prepared);
    const interrupted = askedToEnd();
    await client.submit({
      ...input,
      deadline: flags.timeout === undefined ? undefined : Date.now() + flags.timeout,
    });

    const settings = { quiet: flags.json ?? false, commandFor: commandFor(flags) };
    const result = await followOrCancel(client, runId, interrupted, settings);
    if (flags.json) printJson(await client.get(runId));
    else for (const line of reportOf(runId, result, settings.commandFor)) print(...line);
    if (flags.summary !== undefined) await writeWhole(flags.summary, [summaryOf(runId, result)]);
    const lacksPatch = flags.patch !== undefined && !(await writePatch(client, runId, result, flags.patch));
    process.exitCode = result.outcome === "completed" && !lacksPatch ? 0 : 1;
  });
}

async function withUploads(
  client: Client,
  { input, attachments, heldOut }: ReturnType<typeof readRequest>,
): Promise<RunInput> {
  const uploaded = await Promise.all(attachments.map((file) => client.artifacts.upload(file.content, file)));
  const files = [...(input.contract?.heldOut ?? [])];
  for (const { path, content } of heldOut) {
    const artifact = await client.artifacts.upload(content, { mediaType: "application/octet-stream" });
    files.push({ path, artifact });
  }
  const contract = { ...input.contract, heldOut: files.length > 0 ? files : undefined };
  return { ...input, attachments: uploaded, contract };
}

/** Only proved work is written. A run that changed nothing leaves an empty file. */
async function writePatch(client: Client, runId: string, result: RunResult, file: string): Promise<boolean> {
  const patch =
    result.outcome === "completed" && (await patchOf(await client.events(runId), client.artifacts.download));
  if (patch) await writeWhole(file, [patch]);
  else note(`${file} was not written, because ${patch === false ? "the run did not complete" : NO_PATCH}.`);
  return !!patch;
}
