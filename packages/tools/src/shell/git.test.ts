import { execFileSync } from "node:child_process";
import { existsSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { freshFolder, writeFolder } from "../../../../test/support/fresh.ts";
import { task } from "../call.fixture.ts";
import { shell } from "./index.ts";

const SETTINGS = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"];
const git = (cwd, ...args) =>
  execFileSync("git", [...SETTINGS.flatMap((one) => ["-c", one]), ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });

function repository(files = { a: "1\n" }, ...options) {
  const dir = writeFolder(freshFolder(), files);
  git(dir, "init", ...options);
  git(dir, "add", ".");
  git(dir, "commit", "-m", "Start");
  git(dir, "remote", "add", "origin", "https://me:t0ken@example.com/a.git");
  git(dir, "config", "http.extraHeader", "Authorization: t0ken");
  return dir;
}

function worktreeOf(main, dir = join(freshFolder(), "tree")) {
  git(main, "worktree", "add", "--detach", dir);
  return dir;
}

function withSubmodule(main = repository()) {
  git(main, "submodule", "add", repository(), "libs/inner");
  git(main, "commit", "-m", "Add");
  return main;
}

function cloneOf(main, option, dir = join(freshFolder(), "clone")) {
  git(main, "clone", option, main, dir);
  return dir;
}

const MONOREPO = { ".gitignore": "*.log\n", other: "", "apps/web/a": "1\n", "apps/web/b.log": "" };
const runIn = (dir, rules) => async (command) =>
  (await task(shell(), { dir, rules }).call("shell", { command })).value;

it.each([
  ["a linked worktree", () => worktreeOf(repository())],
  ["a worktree inside its repository", (main = repository()) => worktreeOf(main, join(main, "trees/one"))],
  [
    "a worktree inside a bare repository",
    (bare = cloneOf(repository(), "--bare")) => worktreeOf(bare, join(bare, "one")),
  ],
  ["a submodule", () => join(withSubmodule(), "libs/inner")],
  [
    "a worktree with a submodule",
    (dir = worktreeOf(withSubmodule())) => (git(dir, "submodule", "update", "--init"), dir),
  ],
  ["a subfolder", () => join(repository(MONOREPO), "apps/web")],
  ["a subfolder of a worktree", () => join(worktreeOf(repository(MONOREPO)), "apps/web")],
  [
    "a work tree apart from its git directory",
    () => repository(undefined, `--separate-git-dir=${freshFolder()}/g`),
  ],
  [
    "a work tree whose .git is a symlink",
    (dir = repository(), away = join(freshFolder(), "g")) => {
      renameSync(join(dir, ".git"), away);
      symlinkSync(away, join(dir, ".git"));
      return dir;
    },
  ],
  ["a clone that borrows borrowed objects", () => cloneOf(cloneOf(repository(), "--shared"), "--shared")],
])("lets git read in %s, and shows no credential", async (_, make) => {
  const run = runIn(make());
  const read = await run(
    "echo 2 >> a && git status --short && git diff --numstat --relative && git show HEAD:./a",
  );
  expect(read).toEqual({ exitCode: 0, stdout: " M a\n1\t0\ta\n1\n", stderr: "" });
  expect((await run("git log --format=%s")).stdout).toContain("Start");
  expect(
    (await run("git config --list; grep -rs t0ken $(git rev-parse --git-common-dir)/")).stdout,
  ).not.toContain("t0ken");
});

it("keeps a repository outside the folder read-only, and its other files out of sight", async () => {
  const main = writeFolder(repository(), { ".env": "secret" });
  const run = runIn(worktreeOf(main));
  const writes = [
    "git add a",
    "git branch new",
    "git config a.b c",
    `touch ${main}/.git/objects/new`,
    `cat ${main}/.env`,
  ];
  expect((await run(`echo 2 >> a; ${writes.join(" || ")}`)).exitCode).not.toBe(0);
});

it("shows no repository that tracks nothing in the folder, or that is hidden", async () => {
  const home = writeFolder(repository(), { "project/a": "" });
  expect((await runIn(join(home, "project"))("git log")).stderr).toContain("not a git repository");
  expect((await runIn(worktreeOf(home), { hidden: [home] })("git log")).stderr).toContain(
    "not a git repository",
  );
});

it.each([
  ["a .git file", (other) => `echo "gitdir: ${other}/.git" > .git`],
  ["a .git symlink", (other) => `ln -s ${other}/.git .git`],
  ["alternates", (other) => `git init -q && echo ${other}/.git/objects > .git/objects/info/alternates`],
  [
    "a symlink for its objects",
    (other) => `git init -q && rm -r .git/objects && ln -s ${other}/.git/objects .git/`,
  ],
])("doesn't let a command bring another repository into sight with %s", async (_, point) => {
  const other = repository();
  const run = runIn(freshFolder());
  expect((await run(point(other))).exitCode).toBe(0);
  expect((await run(`test -e ${other}/.git/objects`)).exitCode).toBe(1);
  expect(existsSync(join(other, ".git/objects/pack"))).toBe(true);
});
