import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FIRST_RELEASE = "4a1db7c73531bea0622c24cbd6f4535e6a0d39d6";
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * The folder of the first release, which is built from git's history once. It lies inside this repository, so
 * its third-party imports are served by our node_modules.
 */
export function firstRelease(): string {
  const folder = join(ROOT, ".cache/first-release");
  const stamp = join(folder, "built");
  if (existsSync(stamp)) return folder;

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "node_modules/@surety"), { recursive: true });
  const paths = [
    "bin",
    "packages",
    "services",
    "package.json",
    "tsconfig.json",
    "test/chaos/surety.config.mjs",
  ];
  const archive = execFileSync("git", ["archive", FIRST_RELEASE, ...paths], {
    cwd: ROOT,
    maxBuffer: 2 ** 28,
  });
  execFileSync("tar", ["-x"], { cwd: folder, input: archive });
  for (const group of ["packages", "services"]) {
    for (const name of readdirSync(join(folder, group)))
      symlinkSync(join(folder, group, name), join(folder, "node_modules/@surety", name));
  }
  execFileSync(join(ROOT, "node_modules/.bin/tsc"), ["--noCheck"], { cwd: folder, stdio: "inherit" });
  writeFileSync(stamp, "");
  return folder;
}
