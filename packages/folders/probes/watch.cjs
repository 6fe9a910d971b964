/* The control in a process that runs one test file: a plain script, or a file of node:test. */
const assert = require("node:assert");
const { join } = require("node:path");
const { findDisarmed } = require("./assertions.cjs");
const { decline, plan, plants, record } = require("./report.cjs");

function watch(file, report) {
  const { name } = plan.control;
  const usesNodeTest = () => process.moduleLoadList.includes("NativeModule test");
  const { emit, exit, reallyExit } = process;
  let hasEnded = false;

  /** Whether the control is to fail, as it should. */
  function isArmed() {
    const disarmed = findDisarmed({ assert });
    if (disarmed) record({ file, disarmed }, report);
    return !disarmed;
  }

  function endScript(fail) {
    const status = isArmed() ? "failed" : "passed";
    if (status === "failed" && !plants(report)) return decline(file, report);
    record({ file, name, status }, report);
    return status === "failed" ? fail() : undefined;
  }

  const throwControl = () => {
    throw new assert.AssertionError({ message: name });
  };

  // The first time that the process runs out of work, all its own tests are over.
  process.emit = function (event, ...args) {
    if (event !== "beforeExit" || hasEnded) return emit.call(this, event, ...args);
    hasEnded = true;
    if (!usesNodeTest()) endScript(throwControl);
    else if (plants(report)) {
      const only = process.execArgv.includes("--test-only");
      const { it, test } = require("node:test");
      for (const declare of [test, it])
        void declare(`${name} ${file}`, { only }, () => isArmed() && throwControl());
    }
    setImmediate(() => {});
    return true;
  };

  const guarded = (end) => (code) => {
    if (hasEnded) return end.call(process, code);
    hasEnded = true;
    const { stack = "" } = new Error();
    const calls = (path) => stack.includes(`${join(plan.root, path)}:`);
    const endedBy = plan.changed.find(calls);
    const isOwnExit =
      plan.scripts.some(calls) || calls(file) || /node:internal\/test_runner|node_modules/.test(stack);
    if (endedBy || !isOwnExit) record({ file, endedBy: endedBy ?? "" }, report);
    else if (usesNodeTest()) decline(file, report);
    else endScript(() => process.exit(1));
    return end.call(process, code);
  };
  process.exit = guarded(exit);
  process.reallyExit = guarded(reallyExit);
}

module.exports = { watch };
