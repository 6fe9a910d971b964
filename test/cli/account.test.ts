import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { loadProject } from "../../packages/host/src/index.ts";
import { findBubblewrap } from "../../packages/stack/src/index.ts";
import { freshFolder } from "../support/fresh.ts";
import { INHERITED, writeConfig } from "../support/stack.ts";

const BIN = resolve("bin/surety.js");
const bwrap = await findBubblewrap();

/** Runs `surety dev` under an id that /etc/passwd lacks, as a container may. */
function devAsStranger(env) {
  const stranger = ["--unshare-user", "--uid", "54321", "--dev-bind", "/", "/", process.execPath];
  return spawnSync(bwrap, [...stranger, BIN, "dev", "--port", "0", "--data-dir", freshFolder()], {
    cwd: freshFolder(),
    env: { ...INHERITED, OPENAI_BASE_URL: "http://127.0.0.1:1/v1", ...env },
    encoding: "utf8",
    timeout: 60_000,
  });
}

it.runIf(bwrap)("tells a user without a home folder to set one", () => {
  expect(devAsStranger({ HOME: undefined })).toMatchObject({
    status: 2,
    stderr: "This user has no home folder. Set HOME to a folder that it can write.\n",
  });
});

it.runIf(bwrap)("tells a user without a name how to get a database", () => {
  // Root's unpacked programs are in the system's cache, and need not be fetched again.
  const cache = process.getuid() === 0 ? { XDG_CACHE_HOME: "/var/cache" } : {};
  expect(devAsStranger({ HOME: homedir(), ...cache })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/user 54321, which has no entry in \/etc\/passwd.*--database-url\.\n$/),
  });
});

it("keeps other users out of a data folder that loading the config creates", async () => {
  const dataDir = join(freshFolder(), "data");
  await loadProject(writeConfig("export default {};"), dataDir);
  expect(statSync(dataDir).mode & 0o777).toBe(0o700);
});
