import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SuretyError } from "#base";
import { configIn } from "#host";
import { DEFAULT_MODEL } from "#models";
import { print } from "../terminal.ts";
import { type Starter, writeStarter } from "./starter.ts";

const CONFIG = `import { defineAgent, defineConfig, defineTool, openai, z } from "surety";
import { files, shell } from "surety/tools";

// A tool is a "write" unless it says otherwise: Surety never repeats one blindly after a crash.
const now = defineTool({
  name: "now",
  description: "Tell the current date and time.",
  input: z.object({}),
  effect: "read",
  run: () => new Date().toISOString(),
});

export default defineConfig({
  agents: [
    defineAgent({
      id: "assistant",
      // The key comes from OPENAI_API_KEY. OPENAI_BASE_URL names any other compatible server.
      model: openai({ model: process.env.SURETY_MODEL || "${DEFAULT_MODEL}" }),
      instructions: "Do what the user asks in this folder. Read before you change, and test what you changed.",
      tools: [...files(), shell(), now],
      protectTests: true,
    }),
  ],
});
`;

export function init(starter: Starter | undefined, { dir }: { dir: string }): void {
  const existing = configIn(dir);
  if (existing)
    throw new SuretyError("config_exists", `${existing} is there already. Edit it, or remove it first.`);
  const file = join(dir, "surety.config.ts");
  try {
    mkdirSync(dir, { recursive: true });
    if (starter) return writeStarter(starter, dir);
    writeFileSync(file, CONFIG, { flag: "wx" });
  } catch (error) {
    if (error instanceof SuretyError) throw error;
    throw new SuretyError(
      "invalid_input",
      `Can't write ${starter ? dir : file} (${messageOf(error)}). Name another folder with --dir.`,
    );
  }
  print(`Wrote ${file}. With OPENAI_API_KEY set, try:`);
  print(`  surety run "Write today's date into today.txt" --check "test -s today.txt"`);
}
