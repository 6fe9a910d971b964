import { existsSync } from "node:fs";
import { findProgram } from "../../packages/tools/src/shell/toolchains.ts";

const CHROME_ON_MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

const find = (...names) => findProgram(names, import.meta.dirname);

/* `npm test` needs only Node and git, so it passes over the tests of a program that is missing. CI has all. */

export const CHROMIUM =
  find("chromium", "chromium-browser", "google-chrome", "google-chrome-stable") ??
  [CHROME_ON_MAC].find((path) => existsSync(path));

export const PYTHON = find("python3");
export const OPENSSL = find("openssl");
