import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { brief, clip } from "#base";
import { isToolOutput } from "#contracts";
import { dependenciesIn, isManifest, packagesIn } from "../room/dependencies.ts";
import { inRoom, type Shared } from "../room/room.ts";
import { sortOut } from "../room/seed.ts";
import { copyOver, statIn } from "../room/tree.ts";
import { SETUP_TIMEOUT_MS } from "../setup/setups.ts";
import { readPlainFile } from "../snapshot/disk.ts";
import { locate, type RawPath, readable } from "../snapshot/paths.ts";
import { buildOnce, replaceFile } from "../volume.ts";
import { contextIn, type Site } from "./site.ts";
import type { Work } from "./work.ts";

/** `adopted` names what comes from the agent's own install. `problem` is why `setup` failed. */
export type Installs = { shared: Shared[]; adopted: string[]; isAfresh?: boolean; problem?: string };

const isGit = (path: RawPath) => posix.basename(path) === ".git";

/** The installed folders as the baseline had them. Only a check that calls git sees the agent's commits. */
export function baselineInstalls({ seed, root, command }: Site): Shared[] {
  const callsGit = /\bgit\s/.test(command) && statIn(root, ".git")?.isDirectory();
  const own = [...seed.borrowed, ...(callsGit ? [".git"] : [])];
  return [
    ...seed.installed.filter((path) => !own.includes(path)).map((path) => ({ path, from: seed.installs })),
    // What the agent has swapped for a symlink would mount the link's target.
    ...[...new Set(own)]
      .filter((path) => isPlain(root, path))
      .map((path) => ({ path, from: root, isUsersOwn: true })),
  ];
}

function isPlain(root: string, path: RawPath): boolean {
  const steps = path.split("/").map((_, index, names) => names.slice(0, index + 1).join("/"));
  return steps.every((step) => statIn(root, step)?.isSymbolicLink() === false);
}

/** The baseline's installs, unless the change needs others. */
export async function installsFor(site: Site, work: Work): Promise<Installs> {
  const shared = baselineInstalls(site);
  const asked = work.product
    .filter(({ path }) => isManifest(path))
    .flatMap(({ path, was, content }) => {
      const before = new Set(dependenciesIn(path, was));
      return dependenciesIn(path, content).filter((entry) => !before.has(entry));
    });
  if (asked.length > 0 && site.setup) return installAfresh(site, work, asked);
  return adopt(site, work, shared, asked.join("\n"));
}

async function installAfresh(site: Site, work: Work, asked: string[]): Promise<Installs> {
  const { files, seed, context, setup } = site;
  const { signal } = context;
  const home = join(files.installs, hash("sha256", asked.join("\n")));
  const git = baselineInstalls(site).filter(({ path }) => isGit(path));
  // The setup could call a new script, and its installs are used in the run without such scripts too.
  const placed = [...work.product, ...work.tests.filter(({ addsSettings }) => !addsSettings)];
  const sharing = setup?.shell.sandboxed ? "mount" : "link";
  try {
    await buildOnce(home, (to) =>
      inRoom(files.rooms, { seed, shared: git, placed, sharing }, signal, async (room) => {
        const args = setup?.shell.input.parse({ command: setup.command, timeoutMs: SETUP_TIMEOUT_MS });
        const output = setup && (await setup.shell.run(args, contextIn(site, setup.shell, room)));
        if (isToolOutput(output) && output.facts?.exitCode !== 0) throw new SetupFailed(output.text);
        const installed = sortOut(room.dir, work.snapshot, isGit).installed;
        await copyOver(installed, { from: room.dir, to, signal, linking: true });
        await replaceFile(join(to, ".installed.json"), JSON.stringify(installed));
      }),
    );
  } catch (error) {
    if (!(error instanceof SetupFailed)) throw error;
    return { shared: [], adopted: [], problem: brief(clip(error.message, 2000), 2000) };
  }
  const installed: RawPath[] = JSON.parse(await readFile(join(home, ".installed.json"), "utf8"));
  return {
    shared: [...git, ...installed.map((path) => ({ path, from: home }))],
    adopted: [],
    isAfresh: true,
  };
}

class SetupFailed extends Error {}

/**
 * Without a `setup`, only the agent has what the change asks for. Its install gives the packages that are new,
 * and those that `asked` names at another version. All others stay the baseline's.
 */
async function adopt(site: Site, work: Work, shared: Shared[], asked: string): Promise<Installs> {
  const { files, root, seed, context } = site;
  const { signal } = context;
  const plain = (name: string) => name.toLowerCase().replaceAll(/[-_.]/g, "-");
  const adopted: string[] = [];
  let result = shared;
  for (const path of work.installed.filter((path) => !isGit(path) && !seed.borrowed.includes(path))) {
    const isNew = !seed.installed.includes(path);
    if (isNew && declaresDependencies(site, work, posix.dirname(path))) {
      adopted.push(readable(path));
      result = [...result, { path, from: root, isUsersOwn: true }];
    }
    if (isNew || asked === "") continue;

    const had = new Map(packagesIn(seed.installs, path).map((known) => [known.name, known]));
    const taken = packagesIn(root, path).filter(({ name, version }) => {
      const known = had.get(name);
      return !known || (known.version !== version && plain(asked).includes(plain(name)));
    });
    if (taken.length === 0) continue;
    const to = join(files.installs, `${work.id}-${context.callId}-${hash("sha256", path)}`);
    await buildOnce(to, async (draft) => {
      await copyOver([path], { from: seed.installs, to: draft, signal, linking: true });
      const paths = taken.flatMap(({ name, paths }) => [...paths, ...(had.get(name)?.paths ?? [])]);
      await copyOver([...new Set(paths)], { from: root, to: draft, signal });
    });
    adopted.push(...taken.flatMap(({ name }) => (name.startsWith(".") ? [] : name)));
    result = result.map((folder) => (folder.path === path ? { path, from: to } : folder));
  }
  return { shared: result, adopted };
}

function declaresDependencies({ root }: Site, { snapshot }: Work, folder: RawPath): boolean {
  const manifests = [...snapshot.entries.keys()].filter(
    (path) => posix.dirname(path) === folder && isManifest(path),
  );
  return manifests.some((path) => dependenciesIn(path, readPlainFile(locate(root, path))).length > 0);
}
