import { installedChromium } from "../../packages/tools/src/browser/chromium.ts";
import { findProgram } from "../../packages/tools/src/shell/toolchains.ts";

/* `npm test` needs only Node and git, so it passes over the tests of a program that is missing. CI has all. */

export const CHROMIUM = installedChromium(import.meta.dirname);
export const PYTHON = findProgram(["python3"], import.meta.dirname);
export const OPENSSL = findProgram(["openssl"], import.meta.dirname);
