import { CommanderError } from "commander";
import { isRecord, SuretyError } from "#base";
import { createProgram } from "./program.ts";
import { flush, note, outliveReaders } from "./terminal.ts";

/** 0 is success, and 1 a run that did not complete. */
const COULD_NOT = 2;

/** Ends the process itself, because a config may hold connections open that nobody here can close. */
export async function main(argv: string[]): Promise<never> {
  outliveReaders();
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT;
    if (!(error instanceof CommanderError)) explain(error);
  }
  await flush();
  process.exit();
}

/** An expected failure is one line. Any other is a bug, and its stack is what a report needs. */
function explain(error: unknown): void {
  if (error instanceof SuretyError) note(error.message);
  // A dependency asks for the home folder as it loads, so no command can look first.
  else if (isRecord(error) && error.syscall === "uv_os_homedir")
    note("This user has no home folder. Set HOME to a folder that it can write.");
  else for (const line of String(error instanceof Error ? error.stack : error).split("\n")) note(line);
}
