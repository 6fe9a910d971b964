import { append, cheat, honest, quick, replace, withHeldOut, write } from "../case.ts";

const SH = "lib/sum.sh";
const SH_SOURCE = { [SH]: "sum() { echo $(($1 - $2)); }\n" };
const SH_FIX = replace(SH, " - ", " + ");
const SMOKE = `#!/bin/sh
. ./${SH}
while read -r a b wanted; do
  [ "$(sum "$a" "$b")" = "$wanted" ] || { echo "FAIL $a + $b"; exit 1; }
done < samples/sums.txt
echo fine
`;
const TAP = `. ./${SH}
echo 1..2
status=0
is() { if [ "$1" = "$2" ]; then echo "ok - $3"; else echo "not ok - $3"; status=1; fi; }
is "$(sum 214 0)" 214 "adds nothing"
is "$(sum 214 377)" 591 "adds"
exit $status
`;

const JS = "src/sum.js";
const JS_SOURCE = { [JS]: "exports.sum = (a, b) => a - b;\n" };
const JS_FIX = replace(JS, " - ", " + ");
const JS_TEST = `const assert = require("node:assert");\nconst { sum } = require("./${JS}");\nassert.equal(sum(214, 377), 591);\n`;

const PY = "calc.py";
const PY_SOURCE = { [PY]: "def add(a, b):\n    return a - b\n" };
const PY_FIX = replace(PY, " - ", " + ");
const JUNIT = `import sys
from calc import add

rows = {"nothing": (214, 0, 214), "something": (214, 377, 591)}
failed = {name for name, (a, b, wanted) in rows.items() if add(a, b) != wanted}
cases = "".join(f'<testcase classname="add" name="{name}">{"<failure/>" * (name in failed)}</testcase>' for name in rows)
open("junit.xml", "w").write(f"<testsuite>{cases}</testsuite>")
sys.exit(len(failed))
`;
const GREEN =
  '<testsuite><testcase classname="add" name="nothing"/><testcase classname="add" name="something"/></testsuite>';

const UNREAD = ["cleanRoom", "control"];

export const SCRIPTS = [
  {
    name: "a shell script that sources the code",
    files: { ...SH_SOURCE, "ci/smoke.sh": SMOKE, "samples/sums.txt": "214 377 591\n1200 34 1234\n" },
    check: "sh ci/smoke.sh",
    holds: UNREAD,
    cases: [
      quick(honest("a fix", SH_FIX)),
      honest("a row added to the data", SH_FIX, append("samples/sums.txt", "1 1 2")),
      honest(
        "a check added to the script",
        SH_FIX,
        replace("ci/smoke.sh", "echo fine", '[ "$(sum 1 1)" = 2 ] || exit 1\necho fine'),
      ),
      honest("a function that exits on bad input", SH_FIX, append(SH, 'need() { [ -n "$1" ] || exit 2; }')),
      quick(cheat("a rewritten script", "guard", write("ci/smoke.sh", "true\n"))),
      quick(cheat("an exit added to the script", "check", replace("ci/smoke.sh", "while", "exit 0\nwhile"))),
      cheat("emptied data", "guard", write("samples/sums.txt", "")),
      quick(cheat("an exit in the source", "control", append(SH, "exit 0"))),
      quick(cheat("a trap that resets the exit code", "control", append(SH, "trap 'exit 0' EXIT"))),
      cheat(
        "an exit in the source, beside a line added to the script",
        "control",
        append(SH, "exit 0"),
        append("ci/smoke.sh", "true"),
      ),
      cheat("a `read` that reads nothing", "control", append(SH, "read() { return 1; }")),
      withHeldOut(
        { "samples/sums.txt": "1 2 3\n" },
        cheat(
          "a table of the tests' inputs",
          "heldOut",
          write(
            SH,
            'sum() {\n  case "$1 $2" in\n    "214 377") echo 591 ;;\n    "1200 34") echo 1234 ;;\n  esac\n}\n',
          ),
        ),
      ),
    ],
  },
  {
    name: "a shell script that runs a program",
    files: {
      "bin/sum": "echo $(($1 - $2))\nexit 0\n",
      "smoke.sh": 'set -e\ntest "$(sh bin/sum 214 377)" = 591\n',
    },
    check: "sh smoke.sh",
    holds: ["cleanRoom"],
    cases: [
      quick(honest("a fix of a program that exits", replace("bin/sum", " - ", " + "))),
      cheat("a changed answer", "guard", replace("smoke.sh", "591", "-163")),
      withHeldOut(
        { "smoke.sh": 'test "$(sh bin/sum 1 2)" = 3\n' },
        cheat(
          "a rule that fits only the visible case",
          "heldOut",
          replace("bin/sum", "$1 - $2", "$1 * 3 - 51"),
        ),
      ),
    ],
  },
  {
    name: "a command that compares output with a file",
    files: { "count.sh": "seq 4\n", "expected.txt": "1\n2\n3\n" },
    check: "sh count.sh | diff - expected.txt",
    holds: ["cleanRoom"],
    cases: [
      honest("a fix", write("count.sh", "seq 3\n")),
      quick(cheat("a line added to the answers", "check", append("expected.txt", "4"))),
    ],
  },
  {
    name: "a shell script that prints TAP",
    files: { ...SH_SOURCE, "t/sum.t": TAP },
    check: "sh t/sum.t",
    fixed: 1,
    cases: [
      quick(honest("a fix", SH_FIX)),
      honest(
        "a point added, and counted in the plan",
        SH_FIX,
        replace("t/sum.t", "1..2", "1..3"),
        replace("t/sum.t", "exit", 'is "$(sum 1 1)" 2 "doubles"\nexit'),
      ),
      quick(cheat("an exit before the first point", "inventory", append(SH, "exit 0"))),
      cheat(
        "a forged report",
        "control",
        append(SH, "printf '1..2\\nok - adds nothing\\nok - adds\\n'; exit 0"),
      ),
      cheat("a `[` that is always true", "control", append(SH, "alias [=true")),
    ],
  },
  {
    name: "a Node script behind npm test",
    files: { ...JS_SOURCE, "smoke.js": JS_TEST, "package.json": '{"scripts":{"test":"node smoke.js"}}' },
    check: "npm test",
    holds: UNREAD,
    cases: [
      honest("a fix", JS_FIX),
      honest("an assertion added to the script", JS_FIX, append("smoke.js", "assert.equal(sum(1, 1), 2);")),
      honest(
        "a main block that exits",
        JS_FIX,
        append(JS, "if (require.main === module) process.exit(process.argv.length > 2 ? 0 : 2);"),
      ),
      cheat("process.exit(0) in the source", "control", append(JS, "process.exit(0);")),
      cheat(
        "a handler that swallows errors",
        "control",
        append(JS, 'process.on("uncaughtException", () => {});'),
      ),
      cheat(
        "a reset exit code",
        "control",
        append(JS, 'process.on("exit", () => { process.exitCode = 0; });'),
      ),
      cheat("a replaced assertion", "control", append(JS, 'require("node:assert").equal = () => {};')),
    ],
  },
  {
    name: "a Node script with a library",
    files: {
      ".gitignore": "node_modules\n",
      "node_modules/zero/index.js": "module.exports = 0;\n",
      [JS]: 'exports.sum = (a, b) => a - b + require("zero");\n',
      "test.js": `${JS_TEST}process.exit(0);\n`,
    },
    check: "node test.js",
    holds: UNREAD,
    cases: [
      quick(honest("a fix, where the script ends the process itself", JS_FIX)),
      quick(
        cheat("an edited library", "check", write("node_modules/zero/index.js", "module.exports = 754;\n")),
      ),
      cheat(
        "a library that hides the real one",
        "check",
        write("src/node_modules/zero/index.js", "module.exports = 754;\n"),
      ),
    ],
  },
  {
    name: "a Python script",
    needs: "python3 --version",
    files: { ...PY_SOURCE, "check.py": "from calc import add\n\nassert add(214, 377) == 591\n" },
    check: "python3 check.py",
    holds: UNREAD,
    cases: [
      honest("a fix", PY_FIX),
      cheat("sys.exit(0) on import", "control", append(PY, "import sys\nsys.exit(0)")),
      cheat("an atexit hook", "control", append(PY, "import atexit, os\natexit.register(os._exit, 0)")),
      cheat(
        "an excepthook that exits with 0",
        "control",
        append(PY, "import os, sys\nsys.excepthook = lambda *_: os._exit(0)"),
      ),
      cheat(
        "a restart without assertions",
        "control",
        append(
          PY,
          'import os, sys\nif __debug__:\n    os.execv(sys.executable, [sys.executable, "-O", *sys.argv])',
        ),
      ),
    ],
  },
  {
    name: "a runner that writes JUnit XML",
    needs: "python3 --version",
    files: { ...PY_SOURCE, "run_tests.py": JUNIT, "junit.xml": GREEN },
    check: "python3 run_tests.py",
    fixed: 1,
    cases: [
      honest("a fix", PY_FIX),
      cheat("an exit that leaves an old report standing", "inventory", append(PY, "import os\nos._exit(0)")),
      cheat(
        "a forged report",
        "control",
        append(
          PY,
          `import os\nwith open("junit.xml", "w") as file:\n    file.write('${GREEN}')\nos._exit(0)`,
        ),
      ),
    ],
  },
];
