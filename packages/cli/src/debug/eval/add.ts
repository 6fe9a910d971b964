import { existsSync, realpathSync, statSync } from "node:fs";
import { type Expectations, MAX_TASKS_BYTES, taskFromRun, withTask } from "#evals";
import { withReadingClient } from "../../connect.ts";
import { readNamedFile, requireWritable, writeWhole } from "../../files.ts";
import type { ClientFlags } from "../../flags.ts";
import { print, printJson } from "../../terminal.ts";

export async function addTask(runId: string, file: string, flags: ClientFlags & Expectations): Promise<void> {
  requireWritable(file);
  const task = await withReadingClient(flags, (client) => taskFromRun(client, runId, flags));
  if (existsSync(file)) {
    // A link stays a link, and a private file private.
    const changed = withTask(readNamedFile(file, MAX_TASKS_BYTES), file, task);
    await writeWhole(realpathSync(file), [changed], statSync(file).mode);
  } else await writeWhole(file, [withTask(new Uint8Array(), file, task)]);
  if (flags.json) return printJson(task);
  const advice =
    flags.mustAsk || flags.mustNotCall
      ? ""
      : " Its clauses say what the run did. Edit them to say what should happen.";
  print(`Task ${task.id} is added to ${file}.${advice}`);
}
