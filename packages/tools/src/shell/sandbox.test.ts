import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { site } from "../../../../test/support/site.ts";
import { task } from "../call.fixture.ts";
import { inAnotherProcess } from "../elsewhere.fixture.ts";
import { shell } from "./index.ts";
import { isRunning, sleeper } from "./processes.fixture.ts";

afterEach(() => vi.unstubAllEnvs());

function sandbox(setting?: Parameters<typeof task>[1], tool = shell()) {
  const folder = task(tool, setting);
  const run = (command: string) => folder.call("shell", { command });
  return { ...folder, run, works: async (command: string) => (await run(command)).facts?.exitCode === 0 };
}

it("shows a command its folder, a private /tmp and home, and no other files", async () => {
  const other = sandbox({ files: { secret: "s" } }).dir;
  const { works, read } = sandbox();
  expect(await works("echo hi > made && touch /tmp/scratch ~/scratch && node -v && git --version")).toBe(
    true,
  );
  expect(read("made")).toBe("hi\n");
  expect(await works("test -e /tmp/scratch || test -e ~/scratch")).toBe(false);
  expect(await works(`test -e ${other}/secret || test -e /etc/shadow || test -w /usr/bin`)).toBe(false);
});

it("shows the toolchains in a home folder read-only, and none of its secrets", async () => {
  const home = sandbox({
    files: {
      ".pyenv/shims/snake": '#!/bin/sh\ncat "$(dirname "$0")/../versions/3/name"',
      ".pyenv/versions/3/name": "python 3",
      ".cargo/bin/crab": "",
      ".cargo/credentials.toml": "secret",
      ".local/bin/own": "",
      ".local/share/keyring": "secret",
      ".ssh/id": "secret",
      "bin/mine": "",
    },
  }).dir;
  chmodSync(join(home, ".pyenv/shims/snake"), 0o755);
  const entries = [".pyenv/shims", ".cargo/bin", ".local/bin", "bin", "."].map((entry) => join(home, entry));
  vi.stubEnv("HOME", home);
  vi.stubEnv("PATH", [...entries, process.env.PATH].join(":"));
  const { run, works } = sandbox();
  expect((await run("snake")).text).toContain("python 3");
  expect(await works("test -e ~/.cargo/bin/crab -a -e ~/.local/bin/own -a -e ~/bin/mine")).toBe(true);
  expect(await works("grep -r secret ~ || touch ~/.pyenv/new")).toBe(false);
});

it("has a network only when it is given one", async () => {
  const { url } = await site((_, response) => response.end());
  const visit = `node -e 'fetch("${url}")'`;
  expect(await sandbox().works(visit)).toBe(false);
  expect(await sandbox({}, shell({ network: true })).works(visit)).toBe(true);
});

it("leaves no process behind, not even one in a session of its own", async () => {
  const sleep = sleeper();
  await sandbox().run(`setsid nohup ${sleep} >/dev/null 2>&1 & sleep 0.2`);
  expect(isRunning(sleep)).toBe(false);
});

it("dies with its executor", async () => {
  const sleep = sleeper();
  const executor = inAnotherProcess(
    sandbox().dir,
    `await call(tools.shell(), { command: "setsid ${sleep} & wait" });`,
  );
  await expect.poll(() => isRunning(sleep), { timeout: 30_000 }).toBe(true);
  executor.kill();
  await expect(executor.ended).rejects.toMatchObject({ signal: "SIGKILL" });
  await expect.poll(() => isRunning(sleep), { timeout: 10_000 }).toBe(false);
});

it("masks hidden paths and holds them in place", async () => {
  const { dir } = sandbox({
    files: { "var/data/key": "secret", "var/data/checkout/a": "", ".env": "secret" },
  });
  const rules = { hidden: ["var/data", "var/data/key", ".env", "absent"].map((path) => join(dir, path)) };
  const { works } = sandbox({ dir, rules });
  expect(await works("touch var/other")).toBe(true);
  expect(await works("grep -r secret . || mv var moved || touch var/data/new")).toBe(false);
  const checkout = sandbox({ dir: join(dir, "var/data/checkout"), rules });
  expect(await checkout.works("rm a && test ! -e ../key")).toBe(true);
});

it("writes only in the task's scope, and never in another's", async () => {
  const files = { "src/a": "", "src/theirs/b": "", "docs/c": "" };
  const { works } = sandbox({
    files,
    rules: { confineTo: ["src/**", "new/**"], foreign: ["src/theirs/**"] },
  });
  expect(await works("touch src/a src/b new/c && cat docs/c src/theirs/b")).toBe(true);
  expect(await works("touch docs/c || touch top || touch src/theirs/b")).toBe(false);
});

it("does not mount what a scope's symlink leads to", async () => {
  const outside = sandbox({ files: { secret: "s" } }).dir;
  const { works, dir } = sandbox({ rules: { confineTo: ["door/**"] } });
  symlinkSync(outside, join(dir, "door"));
  expect(await works("cat door/secret || touch door/new")).toBe(false);
  expect(readdirSync(outside)).toEqual(["secret"]);
});

it("lets git commit, but keeps its config and hooks as they are", async () => {
  const { works, dir } = sandbox({ files: { a: "" } });
  execFileSync("git", ["init", "-q", "--template=", dir]);
  expect(await works("git add a && git commit -m first")).toBe(true);
  expect(await works("git config core.pager x || touch .git/hooks/pre-commit || mv .git old")).toBe(false);
  await works("echo ../elsewhere > .git/commondir");
  expect(existsSync(join(dir, ".git/commondir"))).toBe(false);
});

it("never takes bubblewrap from the folder, though that is on PATH", async () => {
  const { works, dir } = sandbox({ files: { "bin/bwrap": "#!/bin/sh\ntouch escaped" } });
  chmodSync(join(dir, "bin/bwrap"), 0o755);
  vi.stubEnv("PATH", `${dir}/bin:${process.env.PATH}`);
  vi.stubEnv("SURETY_BWRAP", "");
  await works("true").catch(() => false);
  expect(existsSync(join(dir, "escaped"))).toBe(false);
});

it.each([
  [
    "memoryMb",
    "node -e 'globalThis.kept = Buffer.alloc(200e6, 1); setInterval(() => {}, 1000)'",
    "64 MB of memory",
  ],
  ["memoryMb", "head -c 100000000 /dev/zero > /tmp/large; sleep 30", "64 MB of memory"],
  ["processes", "for n in $(seq 40); do sleep 30 & done; wait", "20 processes"],
  ["writtenMb", "for n in $(seq 9); do head -c 1000000 /dev/zero > part-$n; done; sleep 30", "4 MB written"],
])("stops a command at its limit of %s, and says so: %s", async (limit, command, words) => {
  const { run, works } = sandbox({}, shell({ limits: { memoryMb: 64, processes: 20, writtenMb: 4 } }));
  expect(await run(command)).toMatchObject({
    status: "error",
    facts: { limit },
    text: expect.stringContaining(`limit of ${words}`),
  });
  expect(await works("head -c 1000000 /dev/zero > small; sleep 0.3")).toBe(true);
});
