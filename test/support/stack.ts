import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createClient } from "../../packages/client/src/index.ts";
import { findStack } from "../../packages/stack/src/index.ts";
import { freshDatabase, freshFolder } from "./fresh.ts";

/** Runs what `npx tsc` last built. */
const BIN = fileURLToPath(new URL("../../bin/surety.js", import.meta.url));

/** The developer's own stack and model must never be reached from a test. */
export const INHERITED = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(SURETY_(?!BWRAP)|OPENAI_|DATABASE_URL|NATS_URL)/.test(name),
  ),
);

export type Place = { bin?: string; cwd?: string; env?: NodeJS.ProcessEnv };

/** Starts `surety …` and collects what it prints. */
export function launch(args: string[], { bin = BIN, cwd, env }: Place = {}) {
  const child = spawn(process.execPath, [bin, ...args], {
    cwd,
    env: { ...INHERITED, ...env },
    stdio: "pipe",
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
      child.emit("printed");
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
  return {
    pid: child.pid as number,
    output,
    ended,
    /** The first match in standard output, or else in standard error. It throws if the command ends without one. */
    async printed(pattern: RegExp) {
      for (let hasEnded = false; ; ) {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) return match;
        if (hasEnded) throw new Error(`surety ${args[0]} ended without ${pattern}:\n${output.stderr}`);
        hasEnded = "code" in (await Promise.race([ended, once(child, "printed")]));
      }
    },
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}

/** Runs `surety …` to its end: `{ code, stdout, stderr }`. */
export const surety = (args: string[], place?: Place) => launch(args, place).ended;

export type DevOptions = {
  /** The source of a config, which is written beside the workspace's folder. Or `configFile`, or neither. */
  config?: string;
  configFile?: string;
  dir?: string;
  dataDir?: string;
  env?: NodeJS.ProcessEnv;
  /** Default: a new database in the test run's Postgres. `"own"` is a Postgres that the test may kill. */
  databaseUrl?: string;
  /** Default: a NATS of its own, because two stacks on one would take each other's messages. */
  natsUrl?: string;
};

/** `surety dev` as real processes. Stop it when done. `startDev(stopped.options)` starts it again on the same data. */
export async function startDev({ config, ...given }: DevOptions = {}) {
  const options = {
    ...given,
    configFile: given.configFile ?? (config === undefined ? undefined : writeConfig(config)),
    dir: given.dir ?? freshFolder(),
    dataDir: given.dataDir ?? freshFolder(),
    databaseUrl: given.databaseUrl ?? (await freshDatabase()),
  };
  const { configFile, dir, dataDir, env, databaseUrl, natsUrl } = options;
  const where = flagsOf({ config: configFile, dir, "data-dir": dataDir });
  const servers = flagsOf({
    "database-url": databaseUrl === "own" ? undefined : databaseUrl,
    "nats-url": natsUrl,
  });
  const dev = launch(["dev", "--json", "--port", "0", ...where, ...servers], { cwd: dir, env });
  const [line] = await dev.printed(/^\{"url".*\n/m);
  const ready: NonNullable<Awaited<ReturnType<typeof findStack>>> = JSON.parse(line);
  return {
    ...dev,
    ...ready,
    options,
    dir,
    client: createClient(ready),
    /** `pids` are those of the start. These follow restarts. */
    currentPids: async () => (await findStack(dataDir))?.pids ?? {},
    /** Runs a command against this stack. */
    cli: (...args: string[]) => surety([...args, ...where], { cwd: dir, env }),
    launch: (...args: string[]) => launch([...args, ...where], { cwd: dir, env }),
  };
}

export function writeConfig(source: string, folder = freshFolder()) {
  const file = join(folder, "surety.config.ts");
  writeFileSync(file, source);
  return file;
}

function flagsOf(values: Record<string, string | undefined>) {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value]));
}
