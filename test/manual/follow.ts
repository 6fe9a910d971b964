import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { freePort } from "../../packages/stack/src/index.ts";
import { freshDatabase, freshFolder, freshNats, writeFolder } from "../support/fresh.ts";
import { INHERITED } from "../support/stack.ts";
import { blocksOf } from "./pages.ts";

/** What a page writes for a value that differs each time. Output gives it, and later commands use it. */
const PLACEHOLDER = /\b(RUN|FORK|KEY|SECRET|POSTGRES|NATS)\b/g;
const PORT = /\b(7878|3000|700\d)\b/g;

/**
 * Does what a page says, as its reader would. It saves each block whose first line names a file, runs each
 * `sh` block, and requires the lines of a `text` block after it, in which `…` stands for anything.
 * A command marked `background` is left running, and text with that mark is its later output. A command marked
 * `fails` must fail, and one marked `skip` is left out.
 * Only the ports and the database differ from the reader's.
 */
export async function follow(page: string, { installed = false } = {}) {
  const terminal = openTerminal(installed);
  const values = new Map<string, string>();
  const text = readFileSync(page, "utf8");
  for (const port of ["7878", "3000", ...(text.match(PORT) ?? [])])
    values.set(port, String(await freePort()));
  const [databaseUrl, port] = [await freshDatabase(), values.get("7878")];
  if (text.includes("NATS_URL") && !text.includes("surety dev")) {
    const nats = await freshNats();
    onTestFinished(() => nats.stop());
    values.set("NATS", nats.url).set("POSTGRES", databaseUrl);
  }
  const withPorts = (text: string) => text.replace(PORT, (port) => values.get(port) ?? port);
  // The starting points' own programs would otherwise use the default ports.
  const ours = `SURETY_URL=http://127.0.0.1:${port} PORT=${values.get("3000")}`;
  const commandOf = (text: string) =>
    withPorts(text)
      .replace(PLACEHOLDER, (name) => values.get(name) ?? name)
      .replace(/\bsurety dev\b/, () => `surety dev --port ${port} --database-url '${databaseUrl}'`)
      .replace(/\bnode (?=(server|submit)\.mjs)/g, `${ours} node `);

  let [latest, inBackground]: (ReturnType<typeof terminal.start> | undefined)[] = [];
  for (const { language, marks, file, content, place } of blocksOf(page)) {
    if (marks.includes("skip")) continue;
    if (file) writeFolder(terminal.folder(), { [file]: withPorts(content) });
    else if (language === "sh") {
      latest = terminal.start(commandOf(content));
      if (marks.includes("background")) inBackground = latest;
      else {
        const [code] = await latest.ended;
        expect(code !== 0, `${place} ended with ${code}:\n${latest.output()}`).toBe(marks.includes("fails"));
      }
    } else if (language === "text") {
      const command = marks.includes("background") ? inBackground : latest;
      if (!command) throw new Error(`${place} follows no command.`);
      const look = () => lookFor(withPorts(content), command.output());
      const limit = AbortSignal.timeout(60_000);
      while (look().missing && !command.hasEnded() && !limit.aborted) await pause(50);
      expect(look().missing, `${place} differs from:\n${command.output()}`).toBeUndefined();
      for (const [name, value] of look().found) values.set(name, value);
    }
  }
  return { withPorts };
}

/** The first line of `expected` that `output` lacks in that order, and the placeholders' values. */
function lookFor(expected: string, output: string) {
  const found = new Map<string, string>();
  const lines = output.split("\n");
  for (const line of expected.split("\n").filter((line) => !/^\s*…?$/.test(line))) {
    const literal = line.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
    const pattern = new RegExp(`^${literal.replaceAll("…", ".*").replace(PLACEHOLDER, '(?<$1>[^\\s"]+)')}$`);
    const at = lines.findIndex((printed) => pattern.test(printed));
    if (at < 0) return { missing: line, found };
    for (const [name, value] of Object.entries(pattern.exec(lines[at])?.groups ?? {})) found.set(name, value);
    lines.splice(0, at + 1);
  }
  return { found };
}

/** A shell with `surety` on its path, which keeps its folder and variables from one block to the next. */
function openTerminal(installed: boolean) {
  const own = writeFolder(freshFolder(), {
    surety: `#!/bin/sh\nexec '${process.execPath}' '${resolve("bin/surety.js")}' "$@"\n`,
    npx: '#!/bin/sh\nexec "$@"\n',
    variables: "",
    folder: freshFolder(),
  });
  for (const name of ["surety", "npx"]) chmodSync(join(own, name), 0o755);
  const folder = () => readFileSync(join(own, "folder"), "utf8").trim();
  if (installed) {
    mkdirSync(join(folder(), "node_modules"));
    symlinkSync(resolve("."), join(folder(), "node_modules/surety"));
  }
  const env = { ...INHERITED, PATH: `${own}:${process.env.PATH}`, XDG_STATE_HOME: freshFolder() };

  function start(script: string) {
    const keep = `export -p > '${own}/variables'; pwd > '${own}/folder'`;
    const child = spawn("bash", ["-ec", `exec 2>&1; . '${own}/variables'\n${script}\n${keep}`], {
      cwd: folder(),
      env,
      stdio: ["ignore", "pipe", "inherit"],
      detached: true,
    });
    let [output, hasEnded] = ["", false];
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    const ended = once(child, "close").finally(() => (hasEnded = true));
    onTestFinished(async () => {
      if (!hasEnded) process.kill(-(child.pid as number), "SIGINT");
      await ended;
    });
    const wholeLines = () => (hasEnded ? output : output.slice(0, output.lastIndexOf("\n") + 1));
    return { ended, output: wholeLines, hasEnded: () => hasEnded };
  }
  return { folder, start };
}
