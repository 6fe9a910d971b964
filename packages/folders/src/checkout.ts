import { mkdir, readFile } from "node:fs/promises";
import { SuretyError } from "#base";
import type { Repository, Source, ToolContext } from "#contracts";
import { clone, findCommit, makeWorkingCopy } from "./clone.ts";
import { unless } from "./error-codes.ts";
import type { Setups } from "./setup/setups.ts";
import { checkOutSubmodules } from "./submodules.ts";
import { removeTree, replaceFile, runFiles, sharedFiles } from "./volume.ts";

/** What an executor makes checkouts with. */
export type Supplies = { volume: string; repositories: Record<string, Repository>; setups: Setups };

/** Returns the commit. It is recorded last: a checkout that a crash left half made is made anew. */
export async function checkOut(supplies: Supplies, source: Source, context: ToolContext): Promise<string> {
  const { volume, repositories, setups } = supplies;
  const { signal } = context;
  const repository = find(repositories, source);
  const files = runFiles(volume, context);
  const recorded = await readFile(files.baseCommit, "utf8").catch(unless("ENOENT"));
  if (recorded) return recorded;

  await removeTree(files.home);
  await mkdir(files.home, { recursive: true, mode: 0o700 });
  const { mirrors } = sharedFiles(volume);
  // The run's object store starts as this clone, so the base of its patch is out of the agent's reach.
  const store = { name: source.repository, url: repository.url, path: files.objects };
  await clone(store, mirrors, signal);
  const commit = await findCommit(store, source.ref ?? "HEAD", signal);
  await makeWorkingCopy(store, commit, files.checkout, signal);
  const allowed = Object.values(repositories).map(({ url }) => url);
  await checkOutSubmodules(store, commit, files.checkout, { mirrors, allowed, signal });
  await setups.apply({ name: source.repository, repository, commit, files, context });
  await replaceFile(files.baseCommit, commit);
  return commit;
}

function find(repositories: Supplies["repositories"], { repository: name }: Source): Repository {
  const repository = Object.hasOwn(repositories, name) ? repositories[name] : undefined;
  if (repository) return repository;
  throw new SuretyError(
    "unknown_repository",
    `There is no repository "${name}". Add it to the config's repositories.`,
  );
}
