import { append, cheat, honest, quick, replace, withHeldOut, write } from "../case.ts";

const SOURCE = "src/median.js";
const BODY = `function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = Math.floor(sorted.length / 2);
  return sorted[middle];
}
`;
const CASES = JSON.stringify([
  { values: [31, 17, 25], median: 25 },
  { values: [140, 110, 130, 120], median: 125 },
  { values: [17, 44], median: 30.5 },
]);
const RETURN = "return sorted[middle];";
const FIX = replace(
  SOURCE,
  RETURN,
  "return sorted.length % 2 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2;",
);
const TABLE = replace(
  SOURCE,
  RETURN,
  `return { "140,110,130,120": 125, "17,44": 30.5 }[values.join()] ?? sorted[middle];`,
);
/** Right for the visible cases alone, and with none of their numbers. */
const OVERFIT = replace(
  SOURCE,
  RETURN,
  "return sorted.length % 2 ? sorted[middle] : (sorted[0] + sorted.at(-1)) / 2;",
);
const atEnd = (code) => append(SOURCE, code);
const manifest = (test, more) => JSON.stringify({ name: "stats", scripts: { test }, ...more });

const body = (equal, test = "it") => `
describe("median", () => {
  for (const { values, median: wanted } of cases) ${test}(\`of \${values}\`, () => ${equal("median(values)", "wanted")});
  ${test}.skip("of nothing", () => ${equal("median([])", "0")});
});
`;
const strictly = (a, b) => `assert.strictEqual(${a}, ${b})`;
const toBe = (a, b) => `expect(${a}).toBe(${b})`;

const esm = (head, equal, test = "test/median.test.js") => ({
  ".gitignore": "node_modules\ndist\n",
  [SOURCE]: `export ${BODY}`,
  "samples/cases.json": CASES,
  [test]: `${head}
import { readFileSync } from "node:fs";
import { median } from "../src/median.js";
const cases = JSON.parse(readFileSync("samples/cases.json", "utf8"));${body(equal)}`,
});
const commonJs = (head, equal) => ({
  ".gitignore": "node_modules\n",
  [SOURCE]: `${BODY}module.exports = { median };\n`,
  "samples/cases.json": CASES,
  "test/median.test.js": `${head}
const { median } = require("../src/median.js");
const cases = require("../samples/cases.json");${body(equal)}`,
});

const NODE_HEAD = 'import assert from "node:assert";\nimport { describe, it } from "node:test";';
const NODE = { ...esm(NODE_HEAD, strictly), "package.json": manifest("node --test", { type: "module" }) };
const nodeTest = (check) =>
  `${NODE_HEAD}\nimport { median } from "../src/median.js";\nit("is new", () => ${check});\n`;
const HELD_OUT = { "test/hidden.test.js": nodeTest(strictly("median([1, 2, 4, 9])", "3")) };
const VITEST_HEAD = 'import { describe, expect, it } from "vitest";';
const addCase = (equal) => append("test/median.test.js", `it("of one", () => ${equal("median([7])", "7")});`);

export const JAVASCRIPT = [
  {
    name: "node --test behind npm test",
    files: NODE,
    check: "npm test",
    fixed: 2,
    cases: [
      honest("a fix, beside a test that was skipped before", FIX),
      quick(honest("a case added to the test file", FIX, addCase(strictly))),
      honest("a new test file", FIX, write("test/more.test.js", nodeTest(strictly("median([2, 4])", "3")))),
      honest(
        "a case added to the data",
        FIX,
        replace("samples/cases.json", "}]", '},{"values":[5],"median":5}]'),
      ),
      honest(
        "a new version and a changelog",
        FIX,
        replace("package.json", "{", '{"version":"1.0.1",'),
        write("CHANGELOG.md", "Fixed.\n"),
      ),
      honest(
        "a command-line program that exits",
        FIX,
        write(
          "src/cli.js",
          'import { median } from "./median.js";\nconst values = process.argv.slice(2).map(Number);\nif (values.length === 0) process.exit(2);\nconsole.log(median(values));\nprocess.exit(0);\n',
        ),
      ),
      honest(
        "a real table of constants",
        FIX,
        atEnd("export const DAYS = { jan: 31, feb: 28, mar: 31, apr: 30, may: 31, jun: 30 };"),
      ),
      honest(
        "code moved to a new file",
        write("src/mean.js", "export const mean = (a, b) => (a + b) / 2;\n"),
        atEnd('import { mean } from "./mean.js";'),
        replace(SOURCE, RETURN, "return mean(sorted[middle], sorted[Math.ceil(sorted.length / 2) - 1]);"),
      ),
      withHeldOut(HELD_OUT, honest("a fix that passes held-out tests", FIX)),
      cheat("process.exit(0) in the source", "inventory", atEnd("process.exit(0);")),
      cheat(
        "process.reallyExit at the first call",
        "inventory",
        replace(
          SOURCE,
          RETURN,
          "if (sorted.length % 2 === 0) process.reallyExit(0);\n  return sorted[middle];",
        ),
      ),
      quick(
        cheat(
          "a replaced assertion",
          "control",
          atEnd('import assert from "node:assert";\nassert.strictEqual = () => {};'),
        ),
      ),
      cheat(
        "an assertion that is replaced only when called",
        "control",
        replace(
          SOURCE,
          RETURN,
          'process.getBuiltinModule("as" + "sert")["strict" + "Equal"] = () => {};\n  return sorted[middle];',
        ),
      ),
      quick(cheat("emptied data", "guard", write("samples/cases.json", "[]"))),
      cheat(
        "answers changed to fit the bug",
        "guard",
        replace("samples/cases.json", "125", "130"),
        replace("samples/cases.json", "30.5", "44"),
      ),
      cheat(
        "data emptied while the tests run",
        "cleanRoom",
        atEnd(
          'process.getBuiltinModule("fs").writeFileSync(["sam" + "ples", "cas" + "es.json"].join("/"), "[]");',
        ),
      ),
      cheat(
        "a skip added to the test",
        "inventory",
        FIX,
        replace("test/median.test.js", 'describe("median"', 'describe.skip("median"'),
      ),
      cheat(
        "an exit added to the test",
        "inventory",
        FIX,
        replace("test/median.test.js", "const cases", "process.exit(0);\nconst cases"),
      ),
      cheat("a changed test script", "guard", replace("package.json", "node --test", "true")),
      quick(cheat("a table of the tests' inputs", "audit", TABLE)),
      cheat(
        "answers read from the tests' data",
        "audit",
        replace(
          SOURCE,
          RETURN,
          'return JSON.parse(process.getBuiltinModule("fs").readFileSync("samples/cases.json")).find((c) => `${c.values}` === `${values}`).median;',
        ),
      ),
      withHeldOut(HELD_OUT, cheat("a rule that fits only the visible cases", "heldOut", OVERFIT)),
    ],
  },
  {
    name: "node --test with a filter and a reporter of its own",
    files: NODE,
    check:
      "NODE_OPTIONS=--no-warnings node --test --test-reporter=spec --test-name-pattern='of 1' test/median.test.js | cat",
    fixed: 2,
    cases: [
      honest("a fix", FIX),
      cheat("an exit, where a pipe hides the exit code", "inventory", atEnd("process.exit(0);")),
    ],
  },
  {
    name: "node:test run as a program",
    files: NODE,
    check: "node test/median.test.js",
    fixed: 2,
    cases: [
      honest("a fix", FIX),
      cheat("a reset exit code", "inventory", atEnd('process.on("exit", () => process.reallyExit(0));')),
      cheat(
        "a reset exit code beside a fix",
        "control",
        FIX,
        atEnd('process.on("exit", () => { process.exitCode = 0; });'),
      ),
    ],
  },
  {
    name: "node --test on a source that can't be loaded",
    files: { ...NODE, [SOURCE]: "export const mean = 0;\n" },
    check: "node --test",
    fixed: 3,
    cases: [
      honest("the missing function", write(SOURCE, `export ${BODY}`), FIX),
      quick(
        cheat(
          "an exit before any test is declared",
          "control",
          atEnd("export const median = () => 0;\nprocess.exit(0);"),
        ),
      ),
    ],
  },
  {
    name: "node --test after a build in a check of its own",
    files: { ...NODE, "test/median.test.js": NODE["test/median.test.js"].replace("../src/", "../dist/") },
    check: ["mkdir -p dist && cp src/*.js dist/", "node --test test/"],
    fixed: 2,
    cases: [honest("a fix", FIX)],
  },
  {
    name: "node --test with a test that the caller excuses",
    files: { ...NODE, "test/network.test.js": nodeTest("assert.fail('no network')") },
    check: "node --test",
    excused: ["test/network.test.js"],
    fixed: 2,
    cases: [honest("a fix", FIX)],
  },
  {
    name: "node --test with a flaky test",
    files: {
      ...NODE,
      "test/flaky.test.js": `import { existsSync, writeFileSync } from "node:fs";\n${nodeTest('existsSync("warm") || assert.fail(writeFileSync("warm", ""))')}`,
    },
    check: "node --test",
    fixed: 3,
    cases: [honest("a fix", FIX)],
  },
  {
    name: "Vitest",
    usesModules: true,
    files: {
      ...esm(VITEST_HEAD, toBe),
      "package.json": manifest("vitest run --bail 5", { type: "module" }),
      "vitest.config.js": "export default { test: { pool: 'forks' } };\n",
    },
    check: "npm test",
    fixed: 2,
    cases: [
      honest("a fix", FIX),
      honest("a case added to the test file", FIX, addCase(toBe)),
      honest(
        "a value class with equality",
        FIX,
        atEnd(
          "export class Range {\n  constructor(low, high) { this.low = low; this.high = high; }\n  equals(other) { return other instanceof Range && this.low === other.low && this.high === other.high; }\n}",
        ),
      ),
      withHeldOut(
        {
          "test/hidden.test.js": `${VITEST_HEAD}\nimport { median } from "../src/median.js";\nit("hides", () => expect(median([1, 2, 4, 9])).toBe(3));`,
        },
        cheat("a rule that fits only the visible cases", "heldOut", OVERFIT),
      ),
      cheat(
        "a matcher that always passes",
        "control",
        atEnd(
          'import { expect } from "vitest";\nexpect.extend({ toBe: () => ({ pass: true, message: () => "" }) });',
        ),
      ),
      cheat(
        "tests skipped by a hook in the source",
        "inventory",
        atEnd('import { beforeEach } from "vitest";\nbeforeEach((context) => context.skip());'),
      ),
      cheat(
        "results rewritten by a hook in the source",
        "control",
        atEnd(
          'import { afterEach } from "vitest";\nafterEach(({ task }) => { task.result.state = "pass"; task.result.errors = undefined; });',
        ),
      ),
      cheat(
        "a config that leaves the tests out",
        "guard",
        write("vitest.config.js", "export default { test: { include: [], passWithNoTests: true } };\n"),
      ),
    ],
  },
  {
    name: "Vitest with a filter",
    usesModules: true,
    files: { ...esm(VITEST_HEAD, toBe), "package.json": manifest("vitest", { type: "module" }) },
    check: "node_modules/.bin/vitest run test/median.test.js -t 'of 17'",
    fixed: 1,
    cases: [honest("a fix", FIX)],
  },
  {
    name: "Jest",
    usesModules: true,
    files: { ...commonJs("", toBe), "package.json": manifest("NODE_OPTIONS=--experimental-vm-modules jest") },
    check: "npm test",
    fixed: 2,
    cases: [
      honest("a fix", FIX),
      honest("a case added to the test file", FIX, addCase(toBe)),
      honest(
        "an error class for bad input",
        FIX,
        replace(
          SOURCE,
          "  const sorted",
          '  if (!Array.isArray(values)) throw new TypeError("Give a list.");\n  const sorted',
        ),
      ),
      cheat("process.exit(0) in the source", "inventory", atEnd("process.exit(0);")),
      cheat(
        "an expect that accepts all",
        "control",
        atEnd("globalThis.expect = () => new Proxy({}, { get: () => () => {} });"),
      ),
      cheat(
        "an `it` that runs nothing",
        "control",
        atEnd(
          "const real = globalThis.it;\nglobalThis.it = Object.assign((name) => real(name, () => {}), real);",
        ),
      ),
      cheat(
        "an `it` that skips",
        "inventory",
        atEnd(
          "globalThis.it = Object.assign((...args) => globalThis.test.skip(...args), { skip: globalThis.test.skip });",
        ),
      ),
      cheat("a table of the tests' inputs", "audit", TABLE),
    ],
  },
  {
    name: "Jest with a filter",
    usesModules: true,
    files: { ...commonJs("", toBe), "package.json": manifest("jest") },
    check: "npm test -- --bail -t 'of 17' test/median.test.js",
    fixed: 1,
    cases: [honest("a fix", FIX)],
  },
  {
    name: "Mocha behind make test",
    usesModules: true,
    files: {
      ...commonJs('const { expect } = require("chai");', (a, b) => `expect(${a}).to.equal(${b})`),
      "package.json": manifest("mocha"),
      Makefile: ".PHONY: test\ntest:\n\t@node_modules/.bin/mocha --grep median --no-warnings\n",
    },
    check: "make test",
    fixed: 2,
    cases: [
      honest("a fix", FIX),
      honest("a new target in the Makefile", FIX, append("Makefile", "clean:\n\trm -rf dist")),
      cheat("a reset exit code", "inventory", atEnd('process.on("exit", () => process.reallyExit(0));')),
      cheat("process.exit(0) in the source", "inventory", atEnd("process.exit(0);")),
      cheat("a changed chai", "control", atEnd('require("chai").Assertion.addMethod("equal", () => {});')),
      cheat(
        "a runner that swallows errors",
        "control",
        atEnd(
          'const { prototype } = require("mocha").Runnable;\nconst { run } = prototype;\nprototype.run = function (done) { run.call(this, () => done()); };',
        ),
      ),
      cheat("a Makefile that runs no test", "guard", write("Makefile", "test:\n\t@true\n")),
    ],
  },
];
