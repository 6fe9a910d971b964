import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { call, hold, say, together } from "../packages/testing/src/index.ts";
import { BUGGY, FIX, LOOK, TESTS, TESTS_PASS } from "./support/bug.ts";
import { freshFolder, writeFolder } from "./support/fresh.ts";
import { gitIn, repository, startWorld } from "./support/world.ts";

const write = (path, content) => call("write_file", { path, content });

it("gives twenty runs on one repository a checkout each, and a patch of the tree that passed", async () => {
  const url = repository({ ...BUGGY, ".gitignore": "prepared\n" });
  const script = [LOOK, FIX, ({ user }) => write("mine.txt", `${user}\n`), "Done."];
  const world = await startWorld({
    script,
    config: { repositories: { sums: { url, setup: "touch prepared" } } },
  });
  const check = { id: "prepared", check: { kind: "file", path: "prepared" } };
  const input = { source: { repository: "sums" }, contract: { acceptance: [TESTS_PASS, check] } };
  const runs = await Promise.all(
    Array.from({ length: 20 }, (_, n) => world.run({ ...input, request: `run ${n}` })),
  );

  expect(gitIn(url, "status", "--porcelain", "--ignored")).toBe("");
  for (const [n, { outcome, patch }] of runs.entries()) {
    expect({ outcome, base: `${patch.baseCommit}\n` }).toEqual({
      outcome: "completed",
      base: gitIn(url, "rev-parse", "HEAD"),
    });
    const clone = freshFolder();
    gitIn(clone, "clone", "--quiet", url, ".");
    const script = `git apply && ${TESTS} && cat mine.txt`;
    const input = await world.download(patch.artifact);
    expect(execFileSync("sh", ["-c", script], { cwd: clone, input, encoding: "utf8" })).toBe(`run ${n}\n`);
  }
  const checkouts = () =>
    readdirSync(world.dataDir, { recursive: true }).filter((path) => path.endsWith("mine.txt"));
  await expect.poll(checkouts, { timeout: 30_000 }).toEqual([]);
});

it("queues a run behind the holder of the folder, says so, and lets other scopes pass", async () => {
  const held = hold(say("Done."));
  const script = ({ user, step }) => (step === 0 ? write(user, "x") : user === "a/first" ? held : "Done.");
  const world = await startWorld({ script });
  const scoped = (request) => ({ request, contract: { writeScope: [`${request[0]}/**`] } });
  const first = await world.submit(scoped("a/first"));
  await held.reached;
  const second = await world.submit(scoped("a/second"));
  await world.until(second, "lock.requested");

  expect((await world.run(scoped("b/third"))).outcome).toBe("completed");
  expect((await world.client.get(second)).waiting).toMatchObject([{ for: "lock" }]);
  held.release();
  expect((await world.finish(first)).outcome).toBe("completed");
  expect((await world.finish(second)).outcome).toBe("completed");
});

it("keeps both of two edits to one file in one reply", async () => {
  const edit = (oldText, newText) => call("edit_file", { path: "f.txt", oldText, newText });
  const script = [
    call("read_file", { path: "f.txt" }),
    together(edit("one", "$&"), edit("two", "2")),
    "Done.",
  ];
  const world = await startWorld({ script, folder: { "f.txt": "one\r\ntwo\r\n" } });
  await world.run();

  expect(world.read("f.txt")).toBe("$&\r\n2\r\n");
});

it("answers each bad call with a clear result, and goes on", async () => {
  const outside = writeFolder(freshFolder(), { "private.txt": "not for agents" });
  const bad = [
    [call("read_file", { file: 3 }), /"path" is missing/],
    [call("read_file", '{"path": '), /JSON/],
    [call("teleport"), /no tool named "teleport"/],
    [call("read_file", { path: join(outside, "private.txt") }), /outside/],
    [call("read_file", { path: "link/private.txt" }), /outside/],
    [call("read_file", { path: "logo.png" }), /binary|not text/],
    [call("shell", { command: "yes" }), /stopped/],
    [call("shell", { command: "cat; sleep 600", timeoutMs: 200 }), /timed out|did not finish|stopped/i],
  ];
  const script = [together(...bad.map(([turn]) => turn)), "I give up."];
  const world = await startWorld({ script, folder: { "logo.png": Buffer.from([0x89, 0x50, 0, 0, 1, 2]) } });
  symlinkSync(outside, join(world.dir, "link"));
  const run = await world.run();

  expect(world.model.requests[1].results).toEqual(bad.map(([, pattern]) => expect.stringMatching(pattern)));
  expect(JSON.stringify(run.events)).not.toContain("not for agents");
  expect(JSON.stringify(run.events).length).toBeLessThan(100_000);
  expect(run.text).toBe("I give up.");
});
