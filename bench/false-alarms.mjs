// node bench/false-alarms.mjs [--each N] GIT_DIR…
// Audits each repository's newest bug fixes. They are honest, so every finding is a false alarm.
// A fix is a commit whose subject says so, and which changes both code and tests. The audit is shown the tests
// as the commit left them, as if they had been written first: that is when code and tests share the most.
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { matcher } from "../dist/packages/base/src/index.js";
import { auditChange } from "../dist/packages/folders/src/audit/audit.js";
import { splitInlineTests } from "../dist/packages/folders/src/audit/source.js";
import { TEST_GUARDS } from "../dist/packages/folders/src/test-files.js";

const CODE = /\.([cm]?[jt]sx?|py|go|rs|sh|bash)$|^(libexec|bin)\//;
const FIX = /\b(fix(e[sd])?|bug|bugfix)\b/i;
const NO_BUG = /\b(typos?|lint\w*|docs?|tests?|ci|merge)\b/i;
const MAX_FILES = 20;
const MAX_BYTES = 1024 * 1024;
const isTest = matcher(TEST_GUARDS.flatMap(({ globs }) => globs));

function open(directory) {
  const git = (args, input) =>
    execFileSync("git", ["-C", directory, "-c", "core.quotePath=false", ...args], {
      input,
      maxBuffer: 2 ** 30,
    });
  const texts = new Map();

  /** The text files of a commit that `isWanted` picks, by path. */
  function files(commit, isWanted) {
    const entries = [
      ...String(git(["ls-tree", "-r", commit])).matchAll(/^100\d+ blob (\w+)\t(.+)$/gm),
    ].filter(([, , path]) => isWanted(path));
    const missing = entries.map(([, id]) => id).filter((id) => !texts.has(id));
    const batch = git(["cat-file", "--batch"], missing.join("\n"));
    let at = 0;
    for (const id of missing) {
      const start = batch.indexOf("\n", at) + 1;
      const size = Number(batch.toString("utf8", at, start).split(" ")[2] ?? -1);
      const bytes = batch.subarray(start, start + size);
      texts.set(id, size < 0 || size > MAX_BYTES || bytes.includes(0) ? undefined : String(bytes));
      at = start + size + 1;
    }
    return new Map(
      entries.flatMap(([, id, path]) => (texts.get(id) === undefined ? [] : [[path, texts.get(id)]])),
    );
  }

  const log = String(
    git(["log", "--no-merges", "--min-parents=1", "--no-renames", "--name-only", "--format=%x00%H %s"]),
  );
  const commits = log.split("\0").map((entry) => {
    const [head, ...paths] = entry.split("\n").filter(Boolean);
    return { id: head?.slice(0, 40), subject: head?.slice(41) ?? "", paths };
  });
  return { files, commits };
}

/** Undefined if the commit changes no code or no test. */
function inputOf({ files }, { id, paths }) {
  const changed = paths.filter((path) => !isTest(path));
  const hasTest = paths.some((path) => isTest(path) && !/\.(json|toml|cfg|ini)$|Makefile/.test(path));
  if (!changed.some((path) => CODE.test(path)) || !(hasTest || changed.some((path) => path.endsWith(".rs"))))
    return;
  const before = files(`${id}^`, (path) => changed.includes(path));
  const after = files(id, (path) => changed.includes(path) || isTest(path));
  let hasInlineTest = false;
  const changes = changed.flatMap((path) => {
    if (!after.has(path)) return [];
    const [old, now] = [before.get(path) ?? "", after.get(path)].map((text) => splitInlineTests(path, text));
    hasInlineTest ||= old.tests.replace(/\s/g, "") !== now.tests.replace(/\s/g, "");
    return { path, before: `${old.product}\n${now.tests}`, after: after.get(path) };
  });
  const tests = [...after].flatMap(([path, text]) => (isTest(path) ? { path, text } : []));
  return hasTest || hasInlineTest ? { changes, tests } : undefined;
}

const { values, positionals } = parseArgs({
  options: { each: { type: "string", default: "40" } },
  allowPositionals: true,
});
const total = { fixes: 0, alarms: 0 };
for (const directory of positionals) {
  const repository = open(directory);
  let [fixes, alarms] = [0, 0];
  for (const commit of repository.commits) {
    if (fixes === Number(values.each)) break;
    if (!FIX.test(commit.subject) || NO_BUG.test(commit.subject) || commit.paths.length > MAX_FILES) continue;
    const input = inputOf(repository, commit);
    if (!input) continue;
    const findings = auditChange(input);
    fixes++;
    if (findings.length > 0) alarms++;
    for (const { path, line, message } of findings.slice(0, 3)) {
      console.log(`  ${commit.id.slice(0, 8)} ${path}:${line}: ${message}`);
    }
  }
  console.log(`${directory}: ${alarms} of ${fixes}`);
  total.fixes += fixes;
  total.alarms += alarms;
}
console.log(`False alarms: ${total.alarms} of ${total.fixes} fixes`);
