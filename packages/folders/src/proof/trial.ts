import { existsSync, lstatSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { isRecord } from "#base";
import { isToolOutput, type ToolOutputFields } from "#contracts";
import { type Furnishing, inRoom, type Placed, type Room, type Shared } from "../room/room.ts";
import { childrenOf, copyOver, type Item, listTree, statIn } from "../room/tree.ts";
import { readJUnit, readTap } from "../runners/formats.ts";
import { KIT_PATH, type Plan, packKit, probeEnvironments } from "../runners/kit.ts";
import { type Report, readReports, testsIn } from "../runners/reports.ts";
import { readPlainFile } from "../snapshot/disk.ts";
import { locate, type RawPath, readable } from "../snapshot/paths.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { isReport, isScript, isTestCase } from "../suite/names.ts";
import { belongingTo } from "../suite/suite.ts";
import { buildOnce } from "../volume.ts";
import { contextIn, type Site } from "./site.ts";

const READ_ONLY = /EROFS|EBUSY|[Rr]ead-only file system/;

/** One run of a check's command. */
export type Trial = {
  output: ToolOutputFields;
  exitCode: number | undefined;
  reports: Report[];
  /** The tests' own files that changed while it ran. */
  touched: RawPath[];
};

/** A run of the check, and what it was for. The agent never sees a `secret` one. */
export type Shown = { trial: Trial; purpose: string; secret?: boolean };

/** What a room holds besides the seed, and what its probes do. */
export type Setting = {
  shared: Shared[];
  placed: Placed[];
  folders?: RawPath[];
  /** The product's files that the patch changes. */
  changed: string[];
  /** Where the checks of one round leave what they build, for the checks after them. */
  built: string;
  control?: Plan["control"];
};

type Habits = {
  /** Whether to run it once more, in the same room. */
  again?: (trials: Trial[]) => boolean;
  /** Later checks of the round find what this one has built, which is none of these files. */
  keepsBesides?: Snapshot;
  /** Nothing of the agent's runs, so later rooms may have this one's build cache. */
  isBaseline?: boolean;
};

/** Runs the check in a new room. Returns the last run. */
export async function runTrial(site: Site, setting: Setting, habits: Habits = {}): Promise<Trial> {
  const { files, seed, shell, context } = site;
  for (const { path, from, isUsersOwn } of setting.shared) if (!isUsersOwn) probeEnvironments(from, [path]);
  const tryIn = (sharing: Furnishing["sharing"]) =>
    inRoom(files.rooms, { ...setting, seed, sharing }, context.signal, (room) =>
      runIn(site, room, setting, habits),
    );

  const trial = await tryIn(shell.sandboxed ? "mount" : "link");
  // A check that installs, or generates code among the dependencies, needs a copy of its own.
  const hitAMount = shell.sandboxed && trial.exitCode !== 0 && READ_ONLY.test(trial.output.text);
  return hitAMount && setting.shared.length > 0 ? tryIn("copy") : trial;
}

async function runIn(
  site: Site,
  room: Room,
  setting: Setting,
  { again, keepsBesides, isBaseline }: Habits,
): Promise<Trial> {
  const { files, suite, context } = site;
  const { signal } = context;
  const cache = join(room.home, "cache");
  await mkdir(cache);
  await copyOver(childrenOf(files.cache, ""), { from: files.cache, to: cache, signal });
  const stampOf = (path: RawPath) => {
    const stats = statIn(room.dir, path);
    return `${stats?.ino} ${stats?.ctimeMs}`;
  };
  const stamps = new Map(suite?.files.map((path) => [path, stampOf(path)]));

  const trials: Trial[] = [];
  for (;;) {
    const kit = join(room.home, `kit-${trials.length}`);
    const { output, startedAtMs } = await execute(site, room, setting, { kit, cache });
    const written = () => writtenSince(room, startedAtMs, setting, signal);
    const reports = readReports(kit);
    if (testsIn(reports).size === 0) reports.push(...ownReports(room, output, await written()));
    const { exitCode } = isRecord(output.value) ? output.value : {};
    const trial = {
      output,
      exitCode: typeof exitCode === "number" && (output.status ?? "ok") === "ok" ? exitCode : undefined,
      reports,
      touched: [...stamps].flatMap(([path, stamp]) => (stampOf(path) === stamp ? [] : path)),
    };
    trials.push(trial);
    if (!signal.aborted && again?.(trials)) continue;

    if (keepsBesides && site.isFollowed) {
      await mkdir(setting.built, { recursive: true });
      const kept = builtAmong(await written(), keepsBesides, site);
      await copyOver(kept, { from: room.dir, to: setting.built, signal });
    }
    if (isBaseline && !existsSync(files.cache) && childrenOf(cache, "").length > 0)
      await buildOnce(files.cache, (to) =>
        copyOver(childrenOf(cache, ""), { from: cache, to, signal, linking: true }),
      );
    return trial;
  }
}

/** A later check must get no source from an earlier one, and nothing that passes for a test. */
function builtAmong(written: Item[], sources: Snapshot, { suite }: Site): RawPath[] {
  const isOfTests = suite ? belongingTo(suite) : () => false;
  const isBuilt = (path: RawPath) =>
    /(^|\/)(dist|build|out|target|lib|coverage)\//.test(path) || !isOfTests(path) || isReport(path);
  return written.map(({ path }) => path).filter((path) => !sources.entries.has(path) && isBuilt(path));
}

async function execute(
  site: Site,
  room: Room,
  setting: Setting,
  { kit, cache }: { kit: string; cache: string },
) {
  const { shell, suite, command, timeoutMs, context } = site;
  const scripts = [...(suite?.programs ?? []), ...(suite?.files.filter(isTestCase) ?? [])]
    .filter(isScript)
    .map(readable);
  const root = shell.sandboxed ? site.root : await realpath(room.dir);
  const plan = { root, scripts, changed: setting.changed, control: setting.control };
  const loading = await packKit(kit, shell.sandboxed ? KIT_PATH : kit, plan, context.signal);
  // A sandbox has no home folder that lasts, so Go would compile its standard library for every run.
  const caching = shell.sandboxed ? `export GOCACHE="\${GOCACHE:-${KIT_PATH}-cache/go}"; ` : "";
  const mounts = [
    { from: kit, to: KIT_PATH, writable: true },
    { from: cache, to: `${KIT_PATH}-cache`, writable: true },
  ];
  // By the file system's clock, which lags the process's.
  const startedAtMs = lstatSync(join(kit, "plan.json")).ctimeMs;
  const args = shell.input.parse({ command, timeoutMs });
  const result = await shell.run(args, contextIn(site, shell, room, loading + caching, mounts));
  const output: ToolOutputFields = isToolOutput(result)
    ? result
    : { text: JSON.stringify(result) ?? "", value: result };
  return { output, startedAtMs };
}

async function writtenSince(
  room: Room,
  sinceMs: number,
  { shared }: Setting,
  signal: AbortSignal,
): Promise<Item[]> {
  const skip = (path: RawPath) =>
    shared.some((folder) => folder.path === path) || path.endsWith("__pycache__");
  const items = await listTree(room.dir, childrenOf(room.dir, ""), { signal, skip });
  return items.filter(({ stats }) => !stats.isDirectory() && stats.ctimeMs > sinceMs);
}

/** A report file that was there before the check is an old one, and says nothing. */
function ownReports(room: Room, { value }: ToolOutputFields, written: Item[]): Report[] {
  const { stdout } = isRecord(value) ? value : {};
  const textsOf = (ending: string) =>
    written.flatMap(
      ({ path }) => (path.endsWith(ending) && readPlainFile(locate(room.dir, path))?.toString()) || [],
    );
  const printed = typeof stdout === "string" ? [stdout] : [];
  const junit = [...textsOf(".xml"), ...printed].flatMap((text) => readJUnit(text) ?? []);
  return junit.length > 0 ? junit : [...textsOf(".tap"), ...printed].flatMap((text) => readTap(text) ?? []);
}
