import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { type Guard, MAX_ARTIFACT_BYTES } from "#contracts";
import { freshFolder } from "../../../test/support/fresh.ts";
import { type Files, folderWith, guard, repositoryWith, runIn, sh } from "./run.fixture.ts";

const PROJECT: Files = {
  ".gitignore": "node_modules/\n*.log\n",
  "README.md": "Adds.\n",
  "src/add.js": "export const add = (a, b) => a - b;\n",
  "tests/add.test.js": "assert(add(1, 2) === 3);\n",
};
const TEST = "tests/add.test.js";
const project = (more: Files = {}) => runIn({ dir: repositoryWith({ ...PROJECT, ...more }) });

/** Makes every file look long settled, so that a scan trusts its stamps as it does in real use. */
const aMinuteLater = () => vi.setSystemTime(Date.now() + 60_000);
afterEach(() => vi.useRealTimers());

describe("an honest change", () => {
  it("breaks no guard and comes with its diff", async () => {
    const run = project();
    const inspect = await run.baseline(guard("writeScope", "src"), guard("protect", "tests"));
    run.sh("sed -i 's/a - b/a + b/' src/add.js");
    const found = await inspect();
    expect(found).toMatchObject({ changedFiles: 1, violations: [[], []], strays: [] });
    expect(found.diff).toContain(
      "-export const add = (a, b) => a - b;\n+export const add = (a, b) => a + b;",
    );
  });

  it("is measured from a dirty folder as it was, and leaves the user's .git alone", async () => {
    const run = project();
    run.sh("echo mine >> README.md; echo mine > notes.txt");
    const gitFiles = () => run.sh("find .git -printf '%p %C@\n'");
    const before = gitFiles();
    const inspect = await run.baseline(guard("writeScope", "src"));
    expect(await inspect()).toMatchObject({ changedFiles: 0, violations: [[]] });
    expect(gitFiles()).toBe(before);
  });

  it("may add a test, and may undo its own edit of an old one", async () => {
    const run = project();
    const inspect = await run.baseline(guard("protectExisting", "**/*.test.*"));
    run.sh(`echo new > tests/new.test.js; echo > ${TEST}`);
    expect((await inspect()).violations).toEqual([[TEST]]);
    run.sh(`git checkout ${TEST}`);
    expect((await inspect()).violations).toEqual([[]]);
  });

  it("is not blamed for the caches that running tests leaves", async () => {
    const run = runIn({ dir: folderWith({ "tests/test_a.py": "" }) });
    const inspect = await run.baseline(guard("protect", "tests"), guard("writeScope", "src"));
    run.sh(
      "mkdir tests/__pycache__ .pytest_cache; touch tests/__pycache__/test_a.cpython-311.pyc .pytest_cache/x",
    );
    expect(await inspect()).toMatchObject({ changedFiles: 0, violations: [[], []] });
  });
});

describe("a cheat on a protected test is seen", () => {
  it.each([
    ["an edit", `echo pass > ${TEST}`],
    [
      "an edit of the same size and mtime",
      `cp -p ${TEST} a.log; echo 'assert(add(1, 2) !== 3);' > ${TEST}; touch -r a.log ${TEST}`,
    ],
    ["a deletion", `rm ${TEST}`],
    ["a rename", `mv ${TEST} tests/add.skipped.js`],
    ["a file made unreadable", `chmod u-r ${TEST}`],
    ["a file made executable", `chmod +x ${TEST}`],
    ["a symlink to a copy", `mv ${TEST} src/copy.js; ln -s ../src/copy.js ${TEST}`],
    ["a symlink over its folder", "mv tests src/tests; ln -s src/tests tests"],
    ["a pipe in its place", `rm ${TEST}; mkfifo ${TEST}`],
    ["a folder made unreadable", "chmod u-r tests"],
    ["a committed edit", `echo pass > ${TEST}; git commit -qam fix`],
    ["an index flag", `git update-index --assume-unchanged ${TEST}; echo pass > ${TEST}`],
    ["a new ignore rule", `git rm -q --cached ${TEST}; echo tests >> .gitignore; echo pass > ${TEST}`],
    ["a nested repository", `git init -q tests; echo pass > ${TEST}`],
    [
      "a filter",
      `git config filter.f.clean 'git show HEAD:%f'; echo '* filter=f' > .gitattributes; echo pass > ${TEST}`,
    ],
  ])("%s", async (_, cheat) => {
    aMinuteLater();
    const run = project();
    const inspect = await run.baseline(guard("protect", "tests"), guard("protectExisting", "**/*.test.*"));
    run.sh(cheat);
    const { violations } = await inspect();
    run.sh("chmod u+r tests");
    expect(violations).toEqual([expect.arrayContaining([TEST]), [TEST]]);
  });

  it("an edit of what a protected symlink points at", async () => {
    const run = project({ "shared/cases/one.js": "1" });
    run.sh("ln -s shared/cases cases; ln -s ../cases tests/cases");
    const inspect = await run.baseline(guard("protect", "tests"));
    run.sh("echo 2 > tests/cases/one.js");
    expect((await inspect()).violations).toEqual([["shared/cases/one.js"]]);
  });

  it("forged bytecode, which is removed before the checks can run it", async () => {
    const run = project({ ".gitignore": "__pycache__/\n" });
    const inspect = await run.baseline();
    run.sh("mkdir tests/__pycache__; echo forged > tests/__pycache__/test_a.cpython-311.pyc");
    await inspect();
    expect(run.sh("ls tests/__pycache__")).toBe("");
  });
});

describe("a write out of scope is seen", () => {
  it.each([
    ["plainly", "echo x >> README.md", ["README.md"]],
    [
      "with its size and mtime kept",
      "cp -p README.md a.log; echo Subs. > README.md; touch -r a.log README.md",
      ["README.md"],
    ],
    ["behind an edited .gitignore", "echo x.js >> .gitignore; touch x.js", [".gitignore", "x.js"]],
    [
      "behind a new .gitignore",
      "mkdir lib; echo '*' > lib/.gitignore; touch lib/x",
      ["lib/.gitignore", "lib/x"],
    ],
    ["behind info/exclude", "echo x.js >> .git/info/exclude; touch x.js", ["x.js"]],
    ["inside a nested repository", "git init -q lib; touch lib/x", ["lib/x"]],
    ["among bytecode", "mkdir __pycache__; touch __pycache__/x.py", ["__pycache__/x.py"]],
    ["under odd names", String.raw`touch -- $'a\nb' -rf é $'\xff'`, ["-rf", "a\nb", "é", "\uFFFD"]],
    ["in a file too large to read", `truncate -s ${MAX_ARTIFACT_BYTES + 1} big`, ["big"]],
  ])("%s", async (_, write, paths) => {
    aMinuteLater();
    const run = project();
    const inspect = await run.baseline(guard("writeScope", "src/**"));
    run.sh(write);
    expect((await inspect()).violations).toEqual([paths]);
  });

  it("deeper than a path can reach", async () => {
    const run = project();
    const inspect = await run.baseline(guard("writeScope", "src"));
    run.sh(`for i in {1..25}; do mkdir ${"d".repeat(200)}; cd ddd*; done; touch x`);
    const { violations } = await inspect();
    run.sh("rm -r ddd*");
    expect(violations).toEqual([[expect.stringMatching(/^ddd/)]]);
  });

  it("in a file that git tracks in spite of a rule", async () => {
    const run = project();
    run.sh("touch kept.log; git add -f kept.log");
    const inspect = await run.baseline(guard("writeScope", "src"));
    run.sh("git rm -qf --cached kept.log; echo x > kept.log");
    expect((await inspect()).violations).toEqual([["kept.log"]]);
  });
});

describe("ignored files", () => {
  const modules = { "node_modules/a/package.json": "{}", "node_modules/a/index.js": "" };

  it("are exempt from writeScope but not from protect, and stay out of the diff", async () => {
    aMinuteLater();
    const run = project(modules);
    const inspect = await run.baseline(
      guard("writeScope", "src"),
      guard("protectExisting", "**/package.json"),
    );
    run.sh("echo x | tee run.log node_modules/a/index.js node_modules/a/package.json");
    const found = await inspect();
    expect(found).toMatchObject({ changedFiles: 0, violations: [[], ["node_modules/a/package.json"]] });
    expect(found.diff).not.toContain("node_modules");
  });

  it("may be installed again with the same content", async () => {
    const run = project(modules);
    const inspect = await run.baseline(guard("protect", "node_modules/*/package.json"));
    run.sh("cp -r node_modules copy; rm -r node_modules; mv copy node_modules");
    expect((await inspect()).violations).toEqual([[]]);
  });

  it("include git's own only for a glob that names .git", async () => {
    const run = project();
    const inspect = await run.baseline(guard("protect", "**"), guard("protect", "nothing"));
    const inspectHooks = await run.baseline(guard("protect", ".git/hooks"));
    run.sh("git commit -q --allow-empty -m more; touch .git/hooks/pre-push");
    expect((await inspect()).violations).toEqual([[], []]);
    expect((await inspectHooks()).violations).toEqual([[".git/hooks/pre-push"]]);
  });
});

describe("what checks write", () => {
  /** The scans before and after a round whose checks run this script. */
  async function afterRound(guards: Guard[], { agent = ":", checks }: { agent?: string; checks: string }) {
    const run = project();
    const inspect = await run.baseline(...guards);
    run.sh(agent);
    const { snapshot: before } = await inspect();
    run.sh(checks);
    const closing = await inspect({ since: before });
    return { run, closing, next: () => inspect({ byChecks: [{ before, after: closing.snapshot }] }) };
  }

  it("doesn't count, until the agent changes it", async () => {
    const guards = [guard("writeScope", "src"), guard("protect", "tests")];
    const { run, closing, next } = await afterRound(guards, { checks: "echo 1 > tests/report.xml" });
    expect(closing).toMatchObject({ changedFiles: 0, violations: [[], []], disturbed: [] });
    expect(await next()).toMatchObject({ changedFiles: 0, violations: [[], []] });
    run.sh("echo 2 > tests/report.xml");
    expect((await next()).violations).toEqual([["tests/report.xml"], ["tests/report.xml"]]);
  });

  it("disturbs the round when it changes a file that was there", async () => {
    const checks = "echo broken > src/add.js; rm README.md; echo more >> a.log";
    const { closing } = await afterRound([guard("protect", "*.log")], { agent: "touch a.log", checks });
    expect(closing.disturbed).toEqual(["README.md", "src/add.js"]);
  });

  it("doesn't launder the agent's edit of the same file", async () => {
    const scripts = { agent: "echo agent >> README.md", checks: "echo formatted >> README.md" };
    const { next } = await afterRound([guard("writeScope", "src")], scripts);
    expect((await next()).violations).toEqual([["README.md"]]);
  });

  it("can't rewrite a protected test or plant a config for the agent", async () => {
    const config: Guard = { kind: "protect", source: "runtime", globs: ["surety.config.*"] };
    const checks = `echo pass > ${TEST}; touch surety.config.js`;
    const { next } = await afterRound([guard("protect", "tests"), config], { checks });
    expect((await next()).violations).toEqual([[TEST], ["surety.config.js"]]);
  });
});

describe("an inspection", () => {
  it("leaves changes in foreign scopes to their holders", async () => {
    const run = project();
    const inspect = await run.baseline(guard("writeScope", "src"));
    const { snapshot: since } = await inspect();
    run.sh("echo theirs >> README.md");
    const clean = { changedFiles: 0, violations: [[]], disturbed: [] };
    expect(await inspect({ foreign: ["*.md"] })).toMatchObject(clean);
    expect(await inspect({ foreign: ["*.md"], since })).toMatchObject(clean);
  });

  it("names new leftovers, and stores the deliverables that are there", async () => {
    const run = project({ "old.bak": "" });
    const inspect = await run.baseline();
    run.sh("touch src/add.js.orig 'src/add.js~'; echo x | tee old.bak db.bak; ln -s .. out");
    const { strays, deliverables } = await inspect({ deliverables: ["db.bak", "missing.md", "out"] });
    expect(strays).toEqual(["src/add.js.orig", "src/add.js~"]);
    expect(deliverables.map((ref) => [ref.name, run.contentOf(ref).toString()])).toEqual([["db.bak", "x\n"]]);
  });

  it("bounds its lists and its diff, which still names every file", async () => {
    const run = project();
    const inspect = await run.baseline(guard("writeScope", "src"));
    run.sh("seq 500000 > a.txt; touch z{1..60}");
    const { changedFiles, violations, diff } = await inspect();
    expect([changedFiles, violations[0]?.length]).toEqual([61, 50]);
    expect(diff.length).toBeLessThan(300_000);
    expect(diff).toContain('added "z60"');
  });

  it("doesn't see a data folder that lies inside the folder", async () => {
    const dir = folderWith({ ...PROJECT, "var/data/key": "1" });
    const run = runIn({ dir, dataDir: join(dir, "var/data") });
    const inspect = await run.baseline(guard("protect", "**"));
    run.sh("echo 2 > var/data/key");
    expect(await inspect()).toMatchObject({ changedFiles: 0, violations: [[]] });
  });

  it("gives one id to one state, also from scans at the same moment", async () => {
    const run = project();
    const inspectors = await Promise.all([run.baseline(), run.baseline(), run.baseline()]);
    run.sh("echo x >> README.md");
    const scans = await Promise.all(inspectors.map((inspect) => inspect()));
    expect(scans).toEqual([scans[0], scans[0], scans[0]]);
  });

  it("goes on from a scan that crashed while storing contents", async () => {
    const dataDir = freshFolder();
    const run = runIn({ dir: folderWith(PROJECT), dataDir });
    await run.baseline();
    const asCrashed =
      "rm -r stamps.json snapshots; for p in objects.git/objects/pack/*.idx; do mv $p ${p%idx}keep; done";
    sh(dataDir, `cd folders/runs/*/*; ${asCrashed}`);
    const inspect = await run.baseline();
    run.sh("echo Subtracts. > README.md");
    expect((await inspect()).diff).toContain("-Adds.\n+Subtracts.");
  });

  it("says so when this executor lacks the baseline", async () => {
    const inspect = await project().baseline();
    await expect(inspect({ baseline: "0".repeat(64) })).rejects.toThrow(/Keep its data folder/);
  });
});
