import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { MAX_ARTIFACT_BYTES } from "#contracts";
import { freshFolder } from "../../../test/support/fresh.ts";
import { shell } from "../../../test/support/shell.ts";
import { openFolders } from "./folders.ts";
import { repositoryWith, runIn, sh } from "./run.fixture.ts";

const FILES = { ".gitignore": "deps/\n", "a.txt": "one\n", "b.txt": "two\n", "dir/c.txt": "three\n" };

function runOn(
  url: string,
  { ref, setup, dataDir = freshFolder() }: Record<string, string | undefined> = {},
) {
  return runIn({ dataDir, repositories: { app: { url, setup } }, source: { repository: "app", ref } });
}

async function started(url: string, settings?: Record<string, string>) {
  const run = runOn(url, settings);
  const { baseCommit } = await run.survey();
  const inspect = await run.baseline();
  return { ...run, inspect: (args?: Parameters<typeof inspect>[0]) => inspect({ baseCommit, ...args }) };
}

/** A user's own clone, with the patch applied. */
function applied(url: string, patch: Buffer): string {
  const clone = freshFolder();
  sh(clone, `git clone -q ${url} . && git apply`, patch);
  return clone;
}

const treeOf = (dir: string) => sh(dir, "git add -A && git write-tree");

describe("a checkout", () => {
  it("is made at the default branch, a branch, a tag, a commit or a pull request's ref", async () => {
    const url = repositoryWith(FILES);
    sh(url, "git tag -am v1 v1; git checkout -qb next; git commit -q --allow-empty -m second");
    sh(
      url,
      "git checkout -q --detach; git commit -q --allow-empty -m third; git update-ref refs/pull/1/head @",
    );
    sh(url, "git checkout -q main");
    for (const ref of [undefined, "next", "v1", sh(url, "git rev-parse --short next"), "refs/pull/1/head"]) {
      const run = runOn(url, { ref });
      const commit = sh(url, `git rev-parse ${ref ?? "main"}^{commit}`);
      expect([(await run.survey()).baseCommit, run.sh("git rev-parse HEAD")]).toEqual([commit, commit]);
    }
  });

  it("is made from a shallow repository too", async () => {
    const [full, shallow] = [repositoryWith(FILES), freshFolder()];
    sh(full, `git commit -q --allow-empty -m second; git clone -q --depth 1 file://${full} ${shallow}`);
    expect((await started(shallow)).sh("git log --format=%s")).toBe("second");
  });

  it.each(["nope", "--all", "--output=x", "main:a.txt", "^main", "main..main", "refs/heads/nope"])(
    "refuses the ref %s",
    async (ref) => {
      await expect(runOn(repositoryWith(FILES), { ref }).survey()).rejects.toThrow(
        `has no commit at "${ref}"`,
      );
    },
  );

  it("refuses a repository that is unknown or can't be cloned", async () => {
    const unknown = runIn({ source: { repository: "constructor" } });
    await expect(unknown.survey()).rejects.toThrow('There is no repository "constructor"');
    await expect(runOn(freshFolder()).survey()).rejects.toThrow(`Can't clone the repository "app"`);
  });

  it("is set up once, and git works in its sandbox", async () => {
    const run = runOn(repositoryWith(FILES), { setup: "mkdir deps && echo $RANDOM > deps/id" });
    const first = [await run.survey(), run.sh("cat deps/id")];
    expect([await run.survey(), run.sh("cat deps/id")]).toEqual(first);
    const command = "echo x > a.txt && git commit -qam second && git fsck && git log --format=%s";
    expect(await shell().run({ command }, run.context)).toMatchObject({
      value: { stdout: "second\nfirst\n" },
    });
  });

  it("reports a failed setup, and starts afresh when asked again", async () => {
    const run = runOn(repositoryWith(FILES), { setup: "mkdir half && echo no such package && exit 3" });
    await expect(run.survey()).rejects.toThrow(/setup of the repository "app" failed.*no such package/);
    await expect(run.survey()).rejects.toThrow(/no such package/);
  });

  it("is private to each of twenty runs, and is swept once its run has finished", async () => {
    const [url, dataDir] = [repositoryWith(FILES), freshFolder()];
    const runs = await Promise.all(Array.from({ length: 20 }, () => started(url, { dataDir })));
    for (const run of runs) run.sh(`echo ${run.key.runId} >> a.txt; mkdir -p deps/x; chmod a-w deps`);
    for (const run of runs) {
      const patch = run.contentOf((await run.inspect()).patch?.artifact).toString();
      expect(patch).toContain(`@@\n one\n+${run.key.runId}\n`);
    }
    expect(sh(url, "git status --short")).toBe("");

    const folders = openFolders({ dataDir, repositories: {}, workspaceDir: () => url });
    const sweep = () => folders.sweep(async ({ runId }) => runId !== runs[0]?.key.runId);
    await Promise.all([sweep(), sweep()]);
    expect(runs.filter((run) => existsSync(run.dir))).toEqual([runs[0]]);
    expect(sh(dataDir, "ls folders/runs/default")).toBe(runs[0]?.key.runId);
    runs[0]?.sh("chmod u+w deps");
  });
});

describe("a patch", () => {
  it("gives the very tree, whatever the agent did and committed", async () => {
    const url = repositoryWith({
      ...FILES,
      "crlf.txt": "\uFEFFa\r\nb\r\n",
      "image.bin": Buffer.from([0, 1, 255]),
    });
    const run = await started(url);
    run.sh(String.raw`
      chmod +x a.txt; git commit -qam mode
      rm -r b.txt dir; mkdir b.txt; echo now a folder > b.txt/in; ln -s a.txt dir
      printf 'c\r\n' >> crlf.txt; printf '\0\xfe' >> image.bin; printf '\xe9' > $'latin\xe9 "q"\n'; touch 空`);
    const { patch } = await run.inspect();
    expect(patch?.baseCommit).toBe(sh(url, "git rev-parse HEAD"));
    expect(treeOf(applied(url, run.contentOf(patch?.artifact)))).toBe(treeOf(run.dir));
  });

  it("applies where the repository converts line ends", async () => {
    const url = repositoryWith({ ".gitattributes": "*.bat text eol=crlf\n", "run.bat": "a\r\nb\r\n" });
    const run = await started(url);
    run.sh("sed -i s/a/z/ run.bat");
    const clone = applied(url, run.contentOf((await run.inspect()).patch?.artifact));
    expect(sh(clone, "cat -v run.bat")).toBe("z^M\nb^M");
  });

  it("holds nothing that setup or checks wrote, and survives the loss of .git", async () => {
    const url = repositoryWith(FILES);
    const run = await started(url, { setup: "echo setup | tee b.txt generated.txt" });
    run.sh("echo fixed > a.txt; mkdir deps; touch deps/x; rm -rf .git");
    const { snapshot: since } = await run.inspect();
    run.sh("touch coverage.txt");
    const { patch } = await run.inspect({ since });
    expect(sh(applied(url, run.contentOf(patch?.artifact)), "git status --short --ignored")).toBe("M a.txt");
  });

  it("is absent when nothing changed", async () => {
    const run = await started(repositoryWith(FILES));
    expect((await run.inspect()).patch).toBeUndefined();
  });

  it.each([
    [`truncate -s ${MAX_ARTIFACT_BYTES + 1} big`, '"big" is too large'],
    ["mkdir .GIT; touch .GIT/x", "git refuses a file's name"],
  ])("is refused rather than left incomplete: %s", async (script, cause) => {
    const run = await started(repositoryWith(FILES));
    run.sh(script);
    await expect(run.inspect()).rejects.toThrow(cause);
  });
});
