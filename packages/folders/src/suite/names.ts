import { posix } from "node:path";
import { matcher } from "#base";
import { type RawPath, readable } from "../snapshot/paths.ts";
import { TEST_GUARDS } from "../test-files.ts";

/* What a path alone says about whose file it is. */

const guarded = matcher(TEST_GUARDS.flatMap(({ globs }) => globs));

/** These hold the product's settings too, so the guards look at what in them has changed. */
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|vite\.config\.\w+)$/;

export const isNamedAsTest = (path: RawPath) => guarded(readable(path)) && !MANIFEST.test(path);

export const isCode = (path: RawPath) =>
  /\.([cm]?[jt]sx?|py|(ba|z)?sh|bats|rb|php|pl|go|rs|java|kt|cs|swift|c|cc|cpp|h|hpp|vue|svelte)$/.test(path);

export const isScript = (path: RawPath) => /\.([cm]?[jt]s|py|(ba)?sh)$/.test(path);

export const isShell = (path: RawPath, text: string) =>
  /\.((ba|z)?sh|bats)$/.test(path) ||
  /^#!.*sh\b/.test(text) ||
  (!isCode(path) && /^(\.|source) \S+$/m.test(text));

/** What running the tests writes. It may lie among them, and is none of them. */
export const isReport = (path: RawPath) =>
  /(^|\/)((junit|report|TEST-|[\w-]*results?)[^/]*\.xml|coverage\.xml|\.coverage)$|\.log$|(^|\/)test[-_]?(results|reports|output)\//.test(
    path,
  );

/** `json_testcases/twoSum.json` has the words json, testcases, two, sum and json. */
function hasWord(words: string): (text: string) => boolean {
  const form = new RegExp(`(^|[^a-z])(${words})([^a-z]|$)`);
  return (text) => form.test(text.replaceAll(/([a-z])([A-Z])/g, "$1_$2").toLowerCase());
}

const OF_TESTS =
  "tests?|test(cases?|data|utils?|helpers?|lib|support|suite)|specs?|fixtures?|e2e|mocks?|harness";
const OF_CASES = "cases|samples?|golden|expected|snapshots?|snap|vectors";

export const isAmongTests = (path: RawPath) => hasTestWord(posix.dirname(path));
const hasTestWord = hasWord(OF_TESTS);

/** Data whose name says that tests compare with it. */
export const soundsLikeCases = hasWord(`${OF_TESTS}|${OF_CASES}`);
export const soundsLikeAnswers = hasWord(
  "inputs?|outputs?|in|out|want(ed)?|answers?|examples?|reference|baseline",
);
export const soundsLikeAHelper = hasWord(`${OF_TESTS}|cases|golden|expected`);
export const soundsLikeSupport = hasWord(
  "load|loaders?|helpers?|support|common|utils?|data|tables?|asserts?|assertions?",
);
export const soundsLikeACheck = hasWord(
  `${OF_TESTS}|checks?|checker|smoke|verify|validate|ci|qa|lint|gates?|accept(ance)?|grader?|regress(ion)?|selftest|sanity|compare`,
);
export const soundsLikeABuild = hasWord(
  "build|compile|install|setup|deploy|release|gen|generate|migrate|configure",
);
export const soundsLikeOutput = hasWord("out|outputs?|actual|results?|tmp|temp|db|sqlite|cache");

/** Where a project keeps what it ships. */
export const isInProduct = (path: RawPath) =>
  /(^|\/)(src|lib|bin|app|dist|build|pkg|cmd|internal)\/|^(index|main|app|server|cli)\./.test(path);

/** Files that tests may well read, and that are there for the product's sake. */
export const isShipped = (path: RawPath) =>
  /\.(md|rst|html?|css|scss|sql|svg|tmpl|j2|proto|graphql|ini|cfg|conf|toml|lock|mod|sum|env)$|(^|\/)(\.|README|CHANGELOG|LICENSE|VERSION|Dockerfile|requirements)/.test(
    path,
  ) || hasShippedWord(path);
const hasShippedWord = hasWord(
  "configs?|tsconfig|settings|schemas?|locales?|i18n|translations?|templates?|migrations?|docs?|package|manifest|openapi",
);

/** Named as one test is, and not merely kept among them. */
export const isTestCase = (path: RawPath) =>
  /(^|\/)(tests?([_.-][^/]*)?|[^/]*[._-](test|spec)s?\.\w+)$/.test(path);
