import { DEV } from "../local/find.ts";
import { reloadOnChange } from "../local/reload.ts";
import { type StackFlags, startLocalStack } from "../local/start.ts";
import { askedToEnd } from "../signals.ts";
import { note, paint, print, printJson } from "../terminal.ts";

export async function dev(flags: StackFlags & { json?: boolean }): Promise<void> {
  const stack = await startLocalStack(flags, DEV);
  const ending = askedToEnd();
  const reloading = reloadOnChange(stack, DEV);

  const { url, apiKey, workspaceId, natsUrl, databaseUrl, pids } = stack;
  if (flags.json) printJson({ url, apiKey, workspaceId, natsUrl, databaseUrl, pids });
  else {
    print(paint("green", "Surety is ready"), ` at ${url}`);
    print(`  Console ${url}/console/#key=${encodeURIComponent(apiKey)}`);
    print(`  Key     ${apiKey}`);
    print(`  Config  ${stack.config ?? "none, so the built-in coding agent"}`);
    print(`  Folder  ${stack.dir}`);
    print(`  Data    ${stack.dataDir}`);
  }

  await ending;
  if (!flags.json) note("Stopping once the work in flight has ended. Press Ctrl-C again to stop at once.");
  reloading.stop();
  await stack.stop();
}
