/* Runs `go test` with -json, and prints what it would have printed without. */
const { spawn, spawnSync } = require("node:child_process");
const { writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { createInterface } = require("node:readline");
const { beginRunner, filesOf, plan, plants, record, withOption } = require("./report.cjs");

const STATUSES = { pass: "passed", fail: "failed", skip: "skipped" };
/** What Go calls the package when the command names files. */
const LOOSE_FILES = "command-line-arguments";

function withControls(given) {
  const { name } = plan.control;
  const args = withOption(given, ["-run", "--run", "-test.run"], (pattern) => `${pattern}|${name}`);
  for (const target of filesOf("go")) {
    const named = target === LOOSE_FILES ? args.filter((arg) => arg.endsWith(".go")) : [target];
    const listed = spawnSync("go", ["list", "-f", "{{.Name}} {{.Dir}}", ...named], { encoding: "utf8" });
    const [, pkg, dir] = /^(\S+) (.+)/.exec(listed.stdout) ?? [];
    if (!pkg) continue;
    const file = `zz_${name}_test.go`;
    const test = `func Test_${name}(t *testing.T) { t.Error("control") }`;
    writeFileSync(join(dir, file), `package ${pkg}_test\n\nimport "testing"\n\n${test}\n`);
    if (target === LOOSE_FILES) args.splice(args.indexOf(named[0]), 0, join(dirname(named[0]), file));
  }
  return args.filter((arg) => !/^--?failfast/.test(arg));
}

beginRunner("go");
const given = process.argv.slice(3);
const has = (flag) => given.some((arg) => new RegExp(`^--?${flag}(=true)?$`).test(arg));
const args = plants() ? withControls(given) : [...given];
// -C has to come first. A cached result would not have run at all.
args.splice(args[0] === "-C" ? 2 : 0, 0, "-json", "-count=1");

const outputs = new Map();

function hear(line) {
  if (!line.startsWith("{")) return console.log(line);
  const { Action, Package: file, Test: name = "", Output } = JSON.parse(line);
  const status = STATUSES[Action];
  if (name && Action === "run") record({ file, name, status: "unfinished" });
  if (status && (name || status === "failed")) record({ file, name, status });

  if (has("json")) return console.log(line);
  if (Output && (has("v") || !name)) return process.stdout.write(Output);
  const key = `${file} ${name}`;
  if (Output && !Output.startsWith("=== ")) outputs.set(key, (outputs.get(key) ?? "") + Output);
  if (status === "failed") process.stdout.write(outputs.get(key) ?? "");
  return status && outputs.delete(key);
}

const go = spawn("go", ["test", ...args], { stdio: ["inherit", "pipe", "inherit"] });
createInterface({ input: go.stdout }).on("line", hear);
go.on("close", (code) => {
  for (const output of outputs.values()) process.stdout.write(output);
  record({ end: true });
  process.exitCode = code ?? 1;
});
