import { expect, it } from "vitest";
import { freshFolder } from "../../../../test/support/fresh.ts";
import { repositoryWith, runIn, sh } from "../run.fixture.ts";

const FILES = { ".gitignore": "deps/\n", lock: "1\n", "a.txt": "one\n" };
const INSTALL = "mkdir deps && cat /proc/sys/kernel/random/uuid > deps/id";

/** Each call starts another run on the same volume. */
function executorFor(repository, more = {}) {
  const dataDir = freshFolder();
  return async (ref?: string) => {
    const run = runIn({
      dataDir,
      repositories: { app: repository, ...more },
      source: { repository: "app", ref },
    });
    return { ...run, ...(await run.survey()), dataDir };
  };
}

const commit = (url, script) => sh(url, `${script}; git add -A; git commit -qm next`);
const installOf = (run) => run.sh("cat deps/id");

it("runs a setup once for a commit, and gives each run a copy that no other can change", async () => {
  const url = repositoryWith(FILES);
  const start = executorFor({ url, setup: `${INSTALL}; echo more >> lock; rm a.txt` });
  const first = await start();
  const id = installOf(first);
  first.sh("echo spoiled >> deps/id; echo spoiled >> lock");
  for (const run of await Promise.all([start(), start(), start()])) {
    expect(run.sh("cat deps/id lock; ls")).toBe(`${id}\n1\nmore\ndeps\nlock`);
    run.sh("echo spoiled >> deps/id");
  }
  commit(url, "echo two > b.txt");
  expect(installOf(await start())).not.toBe(id);
});

it("keeps a setup's outputs over commits that leave its inputs alone", async () => {
  const url = repositoryWith(FILES);
  const start = executorFor({ url, setup: INSTALL, inputs: ["lock"] });
  const id = installOf(await start());
  commit(url, "echo two > a.txt");
  expect((await start()).sh("cat deps/id a.txt")).toBe(`${id}\ntwo`);
  commit(url, "echo 2 > lock");
  expect(installOf(await start())).not.toBe(id);
});

it.each([
  ["changes a file that is no input", "echo built >> a.txt", "echo two > a.txt", "cat a.txt", "two\nbuilt"],
  [
    "adds what a later commit has",
    "test -e b.txt || echo built > b.txt",
    "echo own > b.txt",
    "cat b.txt",
    "own",
  ],
])("runs a setup again that %s", async (_, setup, change, look, expected) => {
  const url = repositoryWith(FILES);
  const start = executorFor({ url, setup, inputs: ["lock"] });
  await start();
  commit(url, change);
  expect((await start()).sh(look)).toBe(expected);
});

it("runs it every time without the cache, and refuses inputs that name no file", async () => {
  const url = repositoryWith(FILES);
  const start = executorFor({ url, setup: INSTALL, cache: false });
  expect(installOf(await start())).not.toBe(installOf(await start()));
  await expect(executorFor({ url, setup: INSTALL, inputs: ["lcok"] })()).rejects.toThrow(
    "fits its inputs (lcok)",
  );
});

it("points scripts and links that name their checkout at the new one", async () => {
  const setup = `mkdir deps; echo "cat $PWD/a.txt" > deps/show; chmod 555 deps/show; ln -s "$PWD/a.txt" deps/link`;
  const start = executorFor({ url: repositoryWith(FILES), setup });
  await start();
  expect((await start()).sh("echo mine > a.txt; deps/show; cat deps/link")).toBe("mine\nmine");
});

it("gives a setup its variables and secrets", async () => {
  const repository = { url: repositoryWith(FILES), setup: 'echo "$MODE $TOKEN" > seen' };
  const run = await executorFor({ ...repository, env: { MODE: "ci" }, secrets: ["TOKEN"] })();
  expect(run.sh("cat seen")).toBe("ci value of TOKEN");
});

it("fetches only what its mirror lacks, and still sees a branch move", async () => {
  const url = repositoryWith(FILES);
  const start = executorFor({ url });
  await start();
  commit(url, "echo two > a.txt");
  const { sh: inCheckout, baseCommit } = await start();
  expect(baseCommit).toBe(sh(url, "git rev-parse HEAD"));
  // The new commit, its tree and the changed file.
  expect(inCheckout("git --git-dir ../objects.git count-objects -v")).toContain("in-pack: 3\n");
});

const addSubmodule = (url, from, path) =>
  commit(url, `git -c protocol.file.allow=always submodule add -q ${from} ${path}`);

it("checks out submodules at their pinned commits, and makes no patch of a change in one", async () => {
  const [url, library, inner] = [FILES, { "lib.txt": "pinned\n" }, { "in.txt": "inner\n" }].map(
    repositoryWith,
  );
  addSubmodule(library, inner, "inner");
  addSubmodule(url, `../${library.split("/").at(-1)}`, "vendor/lib");
  commit(library, "echo later > lib.txt");
  const start = executorFor({ url, setup: "cp vendor/lib/lib.txt vendor/lib/built" });
  await start();
  const run = await start();
  expect(run.sh("cd vendor/lib; cat lib.txt built inner/in.txt")).toBe("pinned\npinned\ninner");

  const inspect = await run.baseline();
  run.sh("echo two > a.txt");
  const { patch } = await inspect({ baseCommit: run.baseCommit });
  expect(
    run
      .contentOf(patch?.artifact)
      .toString()
      .match(/^diff .*/gm),
  ).toEqual(["diff --git a/a.txt b/a.txt"]);
  run.sh("rm vendor/lib/lib.txt");
  await expect(inspect({ baseCommit: run.baseCommit })).rejects.toThrow("is in a submodule");
});

it("fetches no submodule that only a branch names, unless the config has it", async () => {
  const [url, other] = [FILES, { secret: "s" }].map(repositoryWith);
  sh(url, "git checkout -qb pull");
  addSubmodule(url, other, "taken");
  sh(url, "git checkout -q main");
  await expect(executorFor({ url })("pull")).rejects.toThrow("the default branch doesn't name");
  expect((await executorFor({ url }, { other: { url: other } })("pull")).sh("cat taken/secret")).toBe("s");
});
