import { existsSync } from "node:fs";
import { type Expectations, MAX_TASKS_BYTES, taskFromRun, withTask } from "#evals";
import { withReadingClient } from "../../connect.ts";
import { readNamedFile, requireWritable, writeWhole } from "../../files.ts";
import type { ClientFlags } from "../../flags.ts";
import { print, printJson } from "../../terminal.ts";

export async function addTask(runId: string, file: string, flags: ClientFlags & Expectations): Promise<void> {
  requireWritable(file);
  const task = await withReadingClient(flags, (client) => taskFromRun(client, runId, flags));
  const content = existsSync(file) ? readNamedFile(file, MAX_TASKS_BYTES) : new Uint8Array();
  await writeWhole(file, [withTask(content, file, task)]);
  if (flags.json) return printJson(task);
  const advice =
    flags.mustAsk || flags.mustNotCall
      ? ""
      : " Its clauses say what the run did. Edit them to say what should happen.";
  print(`Task ${task.id} is added to ${file}.${advice}`);
}
