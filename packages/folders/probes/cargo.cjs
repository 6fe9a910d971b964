/* Runs `cargo test`, and reads its tests from what it prints: stable Rust has no other report. */
const { spawn, spawnSync } = require("node:child_process");
const { createInterface } = require("node:readline");
const { stripVTControlCharacters } = require("node:util");
const { appendOnce, beginRunner, decline, filesOf, plan, plants, record } = require("./report.cjs");

const STATUSES = { ok: "passed", FAILED: "failed", ignored: "skipped" };
const DOC_TESTS = "doc-tests";
const TAKES_A_VALUE =
  /^(-[pjFZ]|--(package|exclude|bin|example|test|bench|features|jobs|target|target-dir|profile|manifest-path|color|config|message-format|skip|test-threads|format))$/;

beginRunner("cargo");
// Quiet output has dots in place of names.
const args = process.argv.slice(2).filter((arg) => arg !== "-q" && arg !== "--quiet");
const start = args.findIndex((arg) => arg === "test" || arg === "t") + 1;

/** A test binary goes by its root file and its name, as in `src/lib.rs (calc)`. */
function rootFiles() {
  const manifest = args.includes("--manifest-path")
    ? args.slice(args.indexOf("--manifest-path")).slice(0, 2)
    : [];
  const asked = ["metadata", "--no-deps", "--offline", "--format-version=1", ...manifest];
  const { packages = [] } = JSON.parse(spawnSync("cargo", asked, { encoding: "utf8" }).stdout || "{}");
  return packages.flatMap(({ manifest_path, targets }) =>
    targets.map(({ name, src_path: path }) => ({
      path,
      file: `${path.slice(manifest_path.lastIndexOf("/") + 1)} (${name.replaceAll("-", "_")})`,
    })),
  );
}

function plant() {
  const { name } = plan.control;
  const ignore = args.includes("--ignored") ? "#[ignore] " : "";
  const fails = (check) => `std::panic::catch_unwind(|| { ${check}; }).is_err()`;
  const armed = ["assert!(1 + 1 == 3)", "assert_eq!(1, 2)", "assert_ne!(1, 1)"].map(fails).join(" && ");
  const test = `#[cfg(test)] mod ${name} { extern crate std; #[test] ${ignore}fn fails() { if ${armed} { std::panic!("control") } } }`;
  for (const { path, file } of rootFiles()) if (filesOf("cargo").includes(file)) appendOnce(path, test);
  decline(DOC_TESTS);

  const isFilter = (arg, index) =>
    index >= start && !arg.startsWith("-") && !TAKES_A_VALUE.test(args[index - 1]);
  if (args.some(isFilter)) args.push(...(args.includes("--") ? [] : ["--"]), `${name}::fails`);
  if (!args.includes("--no-fail-fast")) args.splice(start, 0, "--no-fail-fast");
}

const unfinished = new Set();
let file;
let open;

function hear(line) {
  console.log(line);
  const binary = /^\s*Running (?:unittests )?(\S+) \(.*\/([^/]+)-[0-9a-f]+\)$/.exec(line);
  if (binary) file = `${binary[1]} (${binary[2]})`;
  if (/^\s*Doc-tests /.test(line)) file = DOC_TESTS;
  if (!file) return undefined;
  // A binary that says how many tests it has, and never sums them up, was ended early.
  if (/^running \d+ tests?$/.test(line)) unfinished.add(file);
  if (line.startsWith("test result: ")) return unfinished.delete(file);

  // With --nocapture a test's own output comes between its name and its verdict.
  const [, name = open, rest = line] = /^test (.+?)(?: - should panic)? \.\.\. (.*)$/.exec(line) ?? [];
  const status = STATUSES[/^(ok|FAILED|ignored)(?=$|, )/.exec(rest)?.[1]];
  open = status ? undefined : name;
  return status && name && record({ file, name: name.replace(/ \(line \d+\)/, ""), status });
}

if (plants()) plant();
// Cargo names each binary on stderr, and the binary its tests on stdout. One pipe keeps their order.
const cargo = spawn("sh", ["-c", 'exec cargo "$@" 2>&1', "sh", ...args], {
  stdio: ["inherit", "pipe", "inherit"],
});
createInterface({ input: cargo.stdout }).on("line", (line) => hear(stripVTControlCharacters(line)));
cargo.on("close", (code) => {
  for (const file of unfinished) record({ file, name: "", status: "unfinished" });
  if (code !== 0 && !file) record({ file: "", name: "", status: "failed" });
  record({ end: true });
  process.exitCode = code ?? 1;
});
