/* Loaded with --require. It listens to Mocha's runner, so the project's own reporter stays. */
const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { decline, filesOf, inFolder, plan, plants, record } = require("./report.cjs");

const STATUSES = { pass: "passed", fail: "failed", pending: "skipped" };

function admitControls(runner) {
  const { _grep: pattern, _invert: inverts } = runner;
  runner.grep(
    { test: (title) => (title.includes(plan.control.name) ? !inverts : pattern.test(title)) },
    inverts,
  );
  const goOn = (suite) => {
    suite.bail(false);
    suite.suites.forEach(goOn);
  };
  goOn(runner.suite);
  if (runner.suite.hasOnly?.()) for (const file of filesOf("mocha")) decline(file);
}

function listen(runner) {
  for (const [event, status] of Object.entries(STATUSES)) {
    runner.on(event, (test) => {
      const file = inFolder(test.file ?? test.parent?.file ?? plan.root);
      record({ file, name: test.titlePath().join(" > "), status, group: test.type === "hook" || undefined });
    });
  }
  runner.on("end", () => record({ end: true }));
}

if (!process.env.MOCHA_WORKER_ID) {
  const entries = ["lib/mocha.js", "lib/mocha.cjs"].map((entry) => join(process.env.SURETY_MOCHA, entry));
  const { prototype } = require(entries.find(existsSync)).Runner;
  // Older releases have only `run`, which a parallel runner overrides.
  const method = prototype.runAsync ? "runAsync" : "run";
  const start = prototype[method];
  prototype[method] = function (...args) {
    if (plants()) admitControls(this);
    listen(this);
    return start.apply(this, args);
  };
}
