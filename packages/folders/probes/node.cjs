/* Preloaded into every Node process of a check. It finds out which runner the process is, if any. */
const { existsSync, readFileSync, realpathSync } = require("node:fs");
const { delimiter, join } = require("node:path");
const { isMainThread } = require("node:worker_threads");
const { beginRunner, inFolder, openReport, plan, plants, record, withOption } = require("./report.cjs");

const { argv, env, execArgv } = process;

/** Node has read its options by now, so a reporter can be added only by starting again. */
function restartWithReporter() {
  beginRunner("node");
  const count = (name) =>
    `${env.NODE_OPTIONS} ${execArgv.join(" ")}`.split(new RegExp(`${name}[= ]`)).length - 1;
  const usual = Number.parseInt(process.versions.node, 10) < 23 ? "tap" : "spec";
  const filtered = plants() && count("--test-name-pattern") > 0;
  const added = [
    ...(count("--test-reporter") === 0 ? [`--test-reporter=${usual}`] : []),
    ...(count("--test-reporter-destination") === 0 ? ["--test-reporter-destination=stdout"] : []),
    `--test-reporter=${join(__dirname, "node-reporter.cjs")}`,
    "--test-reporter-destination=stderr",
    ...(filtered ? [`--test-name-pattern=${plan.control.name}`] : []),
  ];
  const args = [...execArgv.filter((arg) => arg !== "--"), ...added, ...argv.slice(1)];
  const options = { stdio: "inherit", env: { ...env, SURETY_NODE_TEST: "1" } };
  process.exit(require("node:child_process").spawnSync(process.execPath, args, options).status ?? 1);
}

/** Options go last, where they can't swallow a file's name, but before a `--`. */
function addOptions(...options) {
  argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...options);
}

function admitControls() {
  if (!plants()) return;
  const widen = (pattern) => `${pattern}|${plan.control.name}`;
  const args = withOption(argv, ["-t", "--testNamePattern", "--test-name-pattern"], widen);
  const isBail = (arg = "") => /^(--bail(=.*)?|-b)$/.test(arg);
  const kept = args.filter((arg, index) => !isBail(arg) && !(isBail(args[index - 1]) && /^\d+$/.test(arg)));
  argv.splice(0, argv.length, ...kept);
  addOptions("--bail=0");
}

/** Naming one reporter would turn off the usual one. */
function addReporter(option, file) {
  const hasOne = argv.some((arg) => arg.startsWith(option));
  addOptions(...(hasOne ? [] : [`${option}=default`]), `${option}=${join(__dirname, file)}`);
}

const RUNNERS = {
  vitest() {
    admitControls();
    addReporter("--reporter", "vitest.mjs");
  },
  jest() {
    admitControls();
    addReporter("--reporters", "jest.cjs");
  },
  mocha(home) {
    env.SURETY_MOCHA = home;
    addOptions("--require", join(__dirname, "mocha.cjs"));
  },
};

function attach(main) {
  if (execArgv.includes("--test")) return env.SURETY_REPORT ? undefined : restartWithReporter();
  if (!main) return undefined;
  const file = inFolder(main);
  if (env.SURETY_NODE_TEST) {
    delete env.SURETY_NODE_TEST;
    return watch(file, env.SURETY_REPORT);
  }
  if (env.SURETY_REPORT) return undefined;

  const [, home, runner] =
    /^(.*\/node_modules\/(vitest|jest|mocha)(?:-cli)?)\/(bin\/[^/]+|vitest\.mjs)$/.exec(main) ?? [];
  if (runner && !argv.some((arg) => /^(list|bench|--(version|help|listTests|showConfig))$/.test(arg))) {
    beginRunner(runner);
    require("./plant.cjs").plantIn(runner);
    return RUNNERS[runner](home);
  }
  if (!plan.scripts.includes(file)) return undefined;
  const declaresTests =
    /import[^;]*\b(test|it|describe)\b[^;]*["']node:test["']|require\(["']node:test["']\)/;
  return declaresTests.test(readFileSync(main, "utf8"))
    ? restartWithReporter()
    : watch(file, openReport("script"));
}

function watch(file, report) {
  record({ watched: file }, report);
  if (plan.control) require("./watch.cjs").watch(file, report);
}

function mainFile() {
  const path = [argv[1], `${argv[1]}.js`].find((candidate) => candidate && existsSync(candidate));
  return path && realpathSync(path);
}

if (isMainThread) {
  const shims = join(__dirname, "bin");
  if (!env.SURETY_REPORT && !env.PATH?.includes(shims)) env.PATH = `${shims}${delimiter}${env.PATH}`;
  attach(mainFile());
}
