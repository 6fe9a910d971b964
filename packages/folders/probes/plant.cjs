/* Adds a control to the end of each test file of Vitest, Jest or Mocha, just before the runner reads them. */
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { findDisarmed } = require("./assertions.cjs");
const { appendOnce, decline, filesOf, plan } = require("./report.cjs");

/** Planted as text. It declares its test as the file's own do, so a replaced `it` or `expect` shows. */
function declareControl({ name, file, path, report, hasChai, hasExpect }, find, api) {
  const builtIn = (id) => globalThis.process?.getBuiltinModule?.(id);
  const note = (line) => builtIn("fs")?.appendFileSync(report, `${JSON.stringify({ file, ...line })}\n`);
  const [suite, test] = [api.describe ?? api.suite, api.it ?? api.test];
  if (!suite) return note({ name, status: "skipped" });
  return suite(name, () => {
    test("fails", () => {
      const chai = api.chai ?? (hasChai ? builtIn("module")?.createRequire(path)("chai") : undefined);
      const [assert, expect] = [builtIn("assert"), hasExpect && api.expect];
      const disarmed = find({ assert, expect, chai });
      if (disarmed) return note({ disarmed });
      // It fails as the other tests would, in case only that kind of error is swallowed.
      if (expect) expect(1).toBe(2);
      (chai?.assert ?? assert)?.strictEqual(1, 2);
      throw new Error(name);
    });
  });
}

function plantIn(runner) {
  for (const file of filesOf(runner)) {
    const path = join(plan.root, file);
    if (/(?<!-d)\.[cm]?[jt]sx?$/.test(file)) appendOnce(path, controlFor(runner, file, path));
    else decline(file);
  }
}

/** Inside a string the code is out of reach of the project's type checker and transforms. */
function controlFor(runner, file, path) {
  const source = readFileSync(path, "utf8");
  const { name } = plan.control;
  const report = process.env.SURETY_REPORT;
  const terms = {
    name,
    file,
    path,
    report,
    hasChai: /["']chai["']/.test(source),
    hasExpect: runner !== "mocha",
  };
  const code = `(api) => (${String(declareControl)})(${JSON.stringify(terms)}, ${String(findDisarmed)}, api)`;
  const call = `;globalThis.eval(${JSON.stringify(code)})`;
  return runner === "vitest"
    ? `import * as ${name} from "vitest"\n${call}(${name});`
    : `${call}(globalThis);`;
}

module.exports = { plantIn };
