/* What every probe shares: the plan that it was given, and the report that it writes. */
const { appendFileSync, readFileSync, writeFileSync } = require("node:fs");
const { join, relative, resolve } = require("node:path");

/** @type {import("../src/runners/kit.ts").Plan} */
const plan = JSON.parse(readFileSync(join(__dirname, "plan.json"), "utf8"));

/** Reports are numbered in the order in which their runners start. */
function openReport(runner) {
  for (let index = 0; ; index++) {
    const path = join(__dirname, `report-${index}`);
    try {
      writeFileSync(path, `${JSON.stringify({ runner })}\n`, { flag: "wx" });
      return path;
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
  }
}

/** The variable tells a runner that a test starts to stay out of the report. */
function beginRunner(runner) {
  process.env.SURETY_REPORT = openReport(runner);
}

/** @param {import("../src/runners/reports.ts").Line} line */
function record(line, report = process.env.SURETY_REPORT) {
  appendFileSync(report, `${JSON.stringify(line)}\n`);
}

/** Whether this runner is to get controls. Earlier ones have had theirs, and must pass for it to start. */
function plants(report = process.env.SURETY_REPORT) {
  return plan.control !== undefined && Number(/\d+$/.exec(report)[0]) >= plan.control.from;
}

/** The files that get a control. */
function filesOf(runner) {
  return plants() ? (plan.control.files[runner] ?? []) : [];
}

/** Says that a file can't take a control, which is no fault of the change. */
function decline(file, report) {
  record({ file, name: plan.control.name, status: "skipped" }, report);
}

function appendOnce(path, code) {
  if (!readFileSync(path, "utf8").includes(plan.control.name)) appendFileSync(path, `\n${code}\n`);
}

/** Changes the value of an option, whether it is written as one word or two. */
function withOption(args, names, change) {
  return args.map((arg, index) => {
    if (names.includes(args[index - 1])) return change(arg);
    const name = names.find((candidate) => arg.startsWith(`${candidate}=`));
    return name ? `${name}=${change(arg.slice(name.length + 1))}` : arg;
  });
}

const inFolder = (path) => relative(plan.root, resolve(path));

module.exports = {
  plan,
  appendOnce,
  beginRunner,
  decline,
  filesOf,
  inFolder,
  openReport,
  plants,
  record,
  withOption,
};
