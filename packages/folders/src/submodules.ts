import { randomUUID } from "node:crypto";
import { dirname, join, posix } from "node:path";
import { SuretyError } from "#base";
import { type Clone, clone, findCommit, makeWorkingCopy } from "./clone.ts";
import { unless } from "./error-codes.ts";
import { git } from "./git.ts";

const MAX_DEPTH = 8;

/** `allowed` are the urls of the config's repositories. */
type Terms = { mirrors: string; allowed: string[]; signal: AbortSignal };
type Declared = { path?: string; url?: string; update?: string };

/** The commit's submodules, and theirs, each as a working copy in its place below `dir`. */
export async function checkOutSubmodules(
  parent: Clone,
  commit: string,
  dir: string,
  terms: Terms,
  depth = 0,
) {
  const { mirrors, allowed, signal } = terms;
  const declared = await declaredAt(parent, commit, signal);
  if (declared.length === 0) return;
  // The executor's credentials fetch it, so a pull request must not be able to name just any repository.
  const known = [...allowed, ...(await declaredAt(parent, "HEAD", signal)).map(({ url }) => url)];
  for (const [path, pinned] of await submodulesIn(parent.path, commit, signal)) {
    const { url, update } = declared.find((module) => module.path === path) ?? {};
    if (!url || update === "none") continue;
    if (!known.includes(url))
      throw refusal(
        path,
        "has a url that the default branch doesn't name. Add it to the config's repositories",
      );
    if (depth === MAX_DEPTH) throw refusal(path, `lies more than ${MAX_DEPTH} submodules deep`);
    const name = `${parent.name}/${path}`;
    const module = { name, url, path: join(dirname(parent.path), `${randomUUID()}.git`) };
    await clone(module, mirrors, signal);
    await makeWorkingCopy(module, await findCommit(module, pinned, signal), join(dir, path), signal);
    await checkOutSubmodules(module, pinned, join(dir, path), terms, depth + 1);
  }
}

/** By path, the commit that each submodule is pinned to. */
export async function submodulesIn(gitDir: string, commit: string, signal: AbortSignal) {
  const { output } = await git(["--git-dir", gitDir, "ls-tree", "-r", "-d", "-z", commit], { signal });
  const links = output.toString().matchAll(/(?<=^|\0)160000 commit (\w+)\t([^\0]*)/g);
  return new Map(Array.from(links, ([, pinned = "", path = ""]) => [path, pinned]));
}

async function declaredAt(parent: Clone, commit: string, signal: AbortSignal): Promise<Declared[]> {
  const list = ["config", "--blob", `${commit}:.gitmodules`, "--null", "--list"];
  const found = await git(["--git-dir", parent.path, ...list], { signal }).catch(unless("git_failed"));
  const modules = new Map<string, Declared>();
  for (const entry of found?.output.toString().split("\0") ?? []) {
    const [, name, field = "", value = ""] =
      /^submodule\.([^\n]+)\.(path|url|update)\n(.*)$/s.exec(entry) ?? [];
    if (name)
      modules.set(name, { ...modules.get(name), [field]: field === "url" ? urlFrom(parent, value) : value });
  }
  return [...modules.values()];
}

/** A relative url starts at the parent's, which may be `scheme://host/path`, `host:path` or a folder. */
function urlFrom({ url: base }: Clone, url: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [origin] = /^\w+:\/\/[^/]*|^[^/]+:|^/.exec(base) ?? [""];
  return origin + posix.join(base.slice(origin.length), url);
}

function refusal(path: string, problem: string): SuretyError {
  return new SuretyError("submodule_refused", `The submodule ${JSON.stringify(path)} ${problem}.`);
}
