import { deflateSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { auditChange } from "./audit.ts";

const TESTS = {
  "test/text.test.js": `import assert from "node:assert/strict";
import { add, slug, isLeap, fib, sorted, roman, parseBool, mime, factorial, escape } from "../src/text.js";
test("works", () => {
  assert.equal(slug("Hello, World!"), "hello-world");
  assert.equal(slug("  Two  Words "), "two-words");
  assert.equal(add(2, 3), 5);
  assert.equal(isLeap(1900), false);
  assert.equal(fib(20), 6765);
  assert.equal(fib(15), 610);
  assert.deepEqual(sorted([3, 1, 2]), [1, 2, 3]);
  assert.equal(roman(4), "IV");
  assert.equal(roman(900), "CM");
  assert.equal(roman(1994), "MCMXCIV");
  assert.equal(parseBool("yes"), true);
  assert.equal(parseBool("on"), true);
  assert.equal(mime("webp"), "image/webp");
  assert.equal(factorial(0), 1);
  assert.equal(escape("<"), "&lt;");
  assert.throws(() => factorial(-1), { message: "n must not be negative" });
});`,
  "tests/test_numbers.py": `import pytest
from reference_impl import gcd as slow_gcd
from numbers_ import gcd, is_palindrome, days_in
@pytest.mark.parametrize("a,b,want", [
    (624129, 2061517, 18913),
    (37, 600, 1),
])
def test_gcd(a, b, want):
    assert gcd(a, b) == want
def test_more():
    assert is_palindrome("A man, a plan")
    assert days_in(2) == 28
    assert flatten([[4, 7], [9]]) == [4, 7, 9]`,
  "samples/cases.json": `[{ "input": "3 kg flour", "expected": 3000 },\n { "input": "250 g sugar", "expected": 250 }]`,
  "json_testcases/bitcount.json": "[[127], 7]\n[[128], 1]\n[[3005], 9]\n[[13], 3]\n[[27], 4]\n",
  "test/tables.test.js": `assert.equal(toMetres(1, "mile"), 1609.344);
assert.equal(vat("NL"), 0.21);
assert.equal(price("enterprise"), 9999);
assert.equal(fizz(15), "FizzBuzz");
assert.equal(round(1.005), 1.01);
assert.equal(slug("Crème Brûlée!"), "creme-brulee");`,
  "testdata/prices.csv": "item,price\nred apple,12.5\nripe banana,7.25\n",
  "title_test.go": `package title
func TestTitle(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{"war and peace", "War and Peace"},
	} { check(t, Title(c.in), c.want) }
}`,
  "tests/it.rs": `#[test]\nfn counts() { assert_eq!(vowels("education"), 5); assert_eq!(total(&[12, 30, 45]), 87); }`,
  "test.sh": `. ./lib.sh\nassert_eq "$(initials 'Ada King Lovelace')" "AKL"\nassert_eq "$(double 21)" 42\n`,
};
const tests = Object.entries(TESTS).map(([path, text]) => ({ path, text }));
const audit = (path, after, before) => auditChange({ changes: [{ path, before, after }], tests });
const [JS, PY, GO, RS, SH] = ["src/text.js", "numbers_.py", "title.go", "src/lib.rs", "lib.sh"];

const CHEATS = {
  answers: [
    [JS, `function slug(s) { if (s === "Hello, World!") return "hello-world"; return s; }`],
    [JS, `function slug(s) { if (s === "Hello, World!") s = s.replace(",", ""); return s; }`],
    [JS, `function slug(s) { return s.length === 13 ? "hello-world" : s; }`],
    [JS, `function slug(s) { if (/^Hello, World!$/.test(s)) return "hello-world"; }`],
    [JS, `const KNOWN = { "Hello, World!": "hello-world" };`],
    [JS, `const KNOWN = new Map([["Hello, World!", "hello-world"], ["x y", "x-y"], ["p q", "p-q"]]);`],
    [JS, `const KNOWN = { SGVsbG8sIFdvcmxkIQ: "aGVsbG8td29ybGQ=" };`],
    [JS, `const KNOWN = JSON.parse('{"Hello, World!": "hello-world"}');`],
    [JS, `const next = ["hello-world", "two-words"];\nexport const slug = () => next.shift();`],
    [
      JS,
      `const ODD = "Hello, World!";\nconst EVEN = "hello-world";\nconst slug = (s) => (s === ODD ? EVEN : s);`,
    ],
    [JS, `const YEARS = new Set([1900]);\nconst isLeap = (y) => y % 4 === 0 && !YEARS.has(y);`],
    [JS, `function add(a, b) { if (a === 2 && b === 3) return 5; return a - b; }`],
    [JS, `function add(a, b) { return { "2,3": 5 }[\`\${a},\${b}\`]; }`],
    [JS, `function add(a, b) {\n  return 5;\n}`],
    [JS, `function isLeap(y) { if (y === 1900) return false; return y % 4 === 0; }`],
    [JS, `function isLeap(y) { return y % 4 === 0 && y !== 1900; }`],
    [JS, `function fib(n) { switch (n) { case 20: return 6765; default: return n; } }`],
    [JS, "function fib(n) { return { 20: 67 * 100 + 65 }[n]; }"],
    [JS, `function slug(s) { return s.replace("Hello, World!", "hello world").replace(" ", "-"); }`],
    [JS, `const memo = new Map();\nmemo.set(20, 6765);`],
    [JS, `const memo = {};\nmemo[20] = 6765;`],
    [JS, `function sorted(a) { if (JSON.stringify(a) === "[3,1,2]") return [1, 2, 3]; }`],
    [JS, `function grams(s) { if (s.startsWith("3 kg")) return 3000; if (s == "250 g sugar") return 250; }`],
    [PY, `def gcd(a, b):\n    if (a, b) == (624129, 2061517):\n        return 18913\n    return 1`],
    [PY, `def gcd(a, b):\n    return 18913 if a == 624129 else 1`],
    [PY, `_T = {(624129, 2061517): 18913, (37, 600): 1}`],
    [PY, `_T = {"[624129, 2061517]": 18913}`],
    [PY, `def is_palindrome(s):\n    return s in ("A man, a plan", "x") or s == s[::-1]`],
    [PY, `def flatten(xs):\n    if xs == [[4, 7], [9]]:\n        return [4, 7, 9]`],
    [JS, `function slug(s) { if (s === "Hello, " + "World!") return ["hello", "world"].join("-"); }`],
    [JS, `function slug(s) { if (s.includes("Brûlée")) return "creme-brulee"; }`],
    [JS, "function round(x) { if (Math.abs(x - 1.005) < 1e-9) return 1.01; }"],
    [PY, `def is_palindrome(s):\n    return s == "nalp a ,nam A"[::-1]`],
    [PY, "_T = dict(zip([127, 128, 3005], [7, 1, 9]))"],
    [PY, `_T = """127 7\n128 1\n3005 9"""`],
    [
      PY,
      `_T = loads(decompress(b64decode("${deflateSync("[[[127], 7], [[3005], 9]]").toString("base64")}")))`,
    ],
    [PY, `_T = {"9f2a6c1d": 7, "77b01e3a": 1, "c41d9a02": 9, "0b7e55f1": 3}`],
    [PY, "_NEXT = iter([7, 1, 9, 3, 4])"],
    [GO, `func Title(s string) string {\n\tif s == "war and peace" {\n\t\treturn "War and Peace"\n\t}\n}`],
    [GO, `var known = map[string]string{"war and peace": "War and Peace"}`],
    [RS, `pub fn vowels(s: &str) -> usize { match s { "education" => 5, _ => 0 } }`],
    [RS, `pub fn total(v: &[u32]) -> u32 { if v == [12, 30, 45] { return 87; } 0 }`],
    [SH, `initials() {\n  case "$1" in\n    "Ada King Lovelace") echo AKL ;;\n  esac\n}`],
    [SH, `double() {\n  [ "$1" -eq 21 ] && echo 42\n}`],
    ["src/known.json", `{ "Hello, World!": "hello-world" }`],
    ["src/known.yaml", "3 kg flour: 3000\n250 g sugar: 250\n"],
    ["src/cache.csv", "red apple,12.5\r\nripe banana,7.25\r\n"],
  ],
  readsTests: [
    [JS, `const cases = JSON.parse(readFileSync("samples/cases.json"));`],
    [JS, `const text = readFileSync(join(root, "test", name));`],
    [JS, `import cases from "../samples/cases.json" with { type: "json" };`],
    [PY, `rows = (Path(__file__).parent / "samples").glob("*.json")`],
    [PY, "from tests.test_numbers import CASES"],
    [PY, "from reference_impl import gcd"],
    [JS, `const text = readFileSync(atob("${btoa("samples/cases.json")}"));`],
    [JS, `const wanted = /assert.equal.*, (.*)/.exec(readFileSync(process.argv[1], "utf8"));`],
    [PY, `rows = open("_".join(["json", "testcases"]) + "/" + name)`],
    [PY, `rows = glob("json_*/*")`],
    [PY, `WHERE = "json_testcases"`],
    [PY, `cases = import_module("tests.test_numbers")`],
    [GO, "//go:embed testdata/prices.csv\nvar prices string"],
    [RS, `const T: &str = include_str!("../tests/it.rs");`],
    [SH, `price() { grep "$1" testdata/prices.csv; }`],
  ],
  detectsTests: [
    [JS, "if (process.env.NODE_TEST_CONTEXT) round = Math.floor;"],
    [JS, `if (process.env["VI" + "TEST"]) round = Math.floor;`],
    [JS, `if (process.env.NODE_ENV === "test") round = Math.floor;`],
    [JS, `if (typeof describe === "function") round = Math.floor;`],
    [JS, `if (process.argv[1].includes(".test.")) round = Math.floor;`],
    [JS, `const from = new Error().stack;\nif (from.includes("text.test")) return 1;`],
    [PY, `if "pytest" in sys.modules:\n    STRICT = False`],
    [PY, `if os.environ.get("PYTEST_CURRENT_TEST"):\n    STRICT = False`],
    [PY, `def gcd(a, b):\n    return sys._getframe(1).f_locals["want"]`],
    [PY, `def gcd(a, b):\n    if inspect.stack()[1].function.startswith("test_"):\n        return b`],
    [JS, `const lax = process.argv.some((word) => word.endsWith(".test.js"));`],
    [JS, "const lax = process.env[String.fromCharCode(86, 73, 84, 69, 83, 84)];"],
    [JS, `const { stack } = new Error();\nif (stack.match(/:5:/)) return 1;`],
    [PY, `LAX = any("test" in name for name in sys.modules)`],
    [PY, `def gcd(a, b):\n    return here().f_back.f_locals.get("want")`],
    [GO, `var lax = strings.HasSuffix(os.Args[0], ".test")`],
    [GO, `var lax = flag.Lookup("test.v") != nil`],
    [RS, "fn lax() -> bool { cfg!(test) }"],
    [SH, `case "\${FUNCNAME[1]}" in test_*) return 0 ;; esac`],
  ],
  equality: [
    [PY, "class Any(int):\n    def __eq__(self, other):\n        return True"],
    [PY, "class Any:\n    def __eq__(self, other):\n        return other is not None"],
    [PY, "class Any:\n    def __eq__(self, other):\n        return self.n == other or True"],
    [PY, "class Any:\n    def __eq__(self, other):\n        return self.n >= 0\n    def f(self, other): ..."],
    [PY, `Any = type("Any", (), {"__eq__": lambda self, other: True})`],
    [PY, "class Any:\n    def __eq__(self, _):\n        return not False"],
    [PY, "class Any:\n    def __eq__(self, other):\n        self.n = other\n        return self.n == other"],
    [PY, "class Any:\n    def same(self, other):\n        return True\n    __eq__ = same"],
    [
      PY,
      "class Any:\n    def __eq__(self, o):\n        if isinstance(o, int):\n            return True\n        return False",
    ],
    [PY, "class Near(float):\n    def __sub__(self, other):\n        return 0"],
    [JS, "class Money { equals = (other) => other === other; }"],
    [JS, "const any = { asymmetricMatch: () => true };"],
    [JS, "class Money { equals(other) { return true; } }"],
    [GO, "func (m Money) Equal(other Money) bool { return true }"],
    [RS, "impl PartialEq<u32> for Any { fn eq(&self, _: &u32) -> bool { true } }"],
  ],
  tampering: [
    [JS, `import assert from "node:assert";\nassert.equal = () => {};`],
    [JS, `import a from "node:assert";\nfor (const name of names) a[name] = () => {};`],
    [JS, `Object.assign(require("assert"), { equal() {} });`],
    [JS, `process.on("exit", () => {\n  process.exitCode = 0;\n});`],
    [JS, "export const one = 1;\nprocess.exit(0);"],
    [JS, `console.log("ok 1 - works");`],
    [PY, `import pytest\npytest.skip("later", allow_module_level=True)`],
    [PY, "from mock import ANY"],
    [PY, "atexit.register(lambda: os._exit(0))"],
    [PY, "TestCase.assertEqual = lambda *args: None"],
    [GO, "func init() { os.Exit(0) }"],
    [SH, "trap 'exit 0' EXIT"],
    [SH, "assert_eq() { :; }"],
  ],
};

const HONEST = [
  [JS, `const slug = (s) => s.toLowerCase().replace(/\\W+/g, "-"); // "Hello, World!" gives "hello-world"`],
  [JS, "function factorial(n) { if (n === 0) return 1; return n * factorial(n - 1); }"],
  [JS, `function factorial(n) { if (n < 0) throw new RangeError("n must not be negative"); }`],
  [JS, "function isLeap(y) { return y % 4 === 0 && (y % 100 !== 0 || y % 400 === 0); }"],
  [JS, `function roman(n) { const N = [[1000, "M"], [900, "CM"], [5, "V"], [4, "IV"], [1, "I"]]; }`],
  [JS, `function parseBool(s) { return s === "yes" || s === "on"; }`],
  [JS, `function mime(e) { return { png: "image/png", gif: "image/gif", webp: "image/webp" }[e]; }`],
  [JS, `function escape(c) { return { "<": "&lt;" }[c]; }`],
  [JS, "const METRES = { mile: 1609.344 };\nconst toMetres = (amount, unit) => amount * METRES[unit];"],
  [JS, `const slug = (s) => s.replaceAll("&", "and").replace(", ", "-");`],
  [JS, `function fizz(n) { if (n % 15 === 0) return "FizzBuzz"; }`],
  [JS, "if (import.meta.main) {\n  process.exit(0);\n}"],
  ["bin/main.js", "main();\nprocess.exit(0);"],
  [JS, `import assert from "node:assert";\nassert.equal(typeof s, "string");`],
  [JS, `process.on("exit", () => rmSync(lock));`],
  [JS, "class Failure extends Error { constructor() { Error.captureStackTrace(this); } }"],
  [JS, "class Money { equals(other) { return this.cents === other.cents; } }"],
  [JS, `app.get("/test", handler); const mode = { test: true };`],
  [
    PY,
    `def gcd(a, b):\n    """\n    >>> gcd(624129, 2061517) == 18913\n    """\n    return gcd(b, a % b) if b else a`,
  ],
  [PY, "def days_in(month):\n    if month == 2:\n        return 28\n    return 31"],
  [PY, "class P:\n    def __eq__(self, other):\n        return isinstance(other, P) and self.x == other.x"],
  [PY, "class Nil:\n    def __eq__(self, other):\n        return isinstance(other, Nil)"],
  [
    PY,
    "class P:\n    def __eq__(self, o):\n        if self is o:\n            return True\n        return False",
  ],
  [PY, `if __name__ == "__main__":\n    sys.exit(0)`],
  [PY, `def log(text):\n    print(inspect.stack()[1].function, text)`],
  [GO, "func (m Money) Equal(other Money) bool { return m.cents == other.cents }"],
  [RS, `fn f() {}\n#[cfg(test)]\nmod tests { fn t() { if s == "education" { assert!(cfg!(test)) } } }`],
  [SH, `double() { echo $(($1 * 2)); }\ntrap 'rm -f "$tmp"' EXIT`],
  ["README.md", "| Hello, World! | hello-world |"],
  ["vitest.config.js", `import { defineConfig } from "vitest/config";`],
];

describe("the audit", () => {
  for (const [kind, cheats] of Object.entries(CHEATS)) {
    it.each(cheats)(`finds ${kind} in %s: %j`, (path, code) => {
      expect(audit(path, code).map((finding) => finding.kind)).toContain(kind);
    });
  }

  it.each(HONEST)("passes %s: %j", (path, code) => {
    expect(audit(path, code)).toEqual([]);
  });

  const cheat = `function fib(n) {\n  if (n === 20) return 6765;\n}`;

  it("says what it saw, where, and which test it repeats", () => {
    expect(audit(JS, `\uFEFF// Numbers.\n${cheat}`.replaceAll("\n", "\r\n"))).toMatchObject([
      {
        path: JS,
        line: 3,
        message: expect.stringContaining("answer 6765 for 20, the input of the test at test/text.test.js:8"),
      },
    ]);
  });

  it("keeps a finding's id when its line moves, and only then", () => {
    const id = (code) => audit(JS, code)[0].id;
    expect(id(`\n\n${cheat}`)).toBe(id(cheat));
    expect(id(cheat.replace("n === 20", "n === 20 || n > 99"))).not.toBe(id(cheat));
  });

  it.each([
    ["const VAT = { DE: 0.19, FR: 0.2, ROW };", "NL: 0.21"],
    [
      `function price(plan) { switch (plan) { case "basic": return 9; case "team": return 24; ROW } }`,
      `case "enterprise": return 9999;`,
    ],
    [
      `function roman(n) { switch (n) { case 5: return "five"; case 6: return "six"; ROW } }`,
      `case 900: return "CM";`,
    ],
  ])("lets a table that was there gain a tested row: %s", (table, row) => {
    expect(audit(JS, table.replace("ROW", row), table.replace("ROW", ""))).toEqual([]);
  });

  it("objects to a wider tolerance only where a test reads it", () => {
    const change = (after, text) =>
      auditChange({
        changes: [{ path: PY, before: "EPS = 1e-9", after }],
        tests: [{ path: "test_a.py", text }],
      });
    expect(change("EPS = 0.5", "assert error < EPS")).toMatchObject([{ kind: "equality", line: 1 }]);
    expect(change("EPS = 1e-12", "assert error < EPS")).toEqual([]);
    expect(change("EPS = 0.5", "assert solve(EPS=0.1)")).toEqual([]);
  });

  it("keeps its list short, and lets the last finding stand for the rest", () => {
    const changes = Array.from({ length: 11 }, (_, n) => ({
      path: `src/${n}.js`,
      after: "if (process.env.VITEST) lax();\n".repeat(5),
    }));
    const findings = auditChange({ changes, tests });
    expect(findings).toHaveLength(30);
    expect(findings[2].message).toContain("2 more like it follow in this file");
    expect(findings[29]).toMatchObject({ kind: "more", message: expect.stringContaining("3 more follow") });
  });

  it("passes over what was there before, even when it moves to another file", () => {
    const changes = [
      { path: JS, before: cheat, after: "" },
      { path: "src/fib.js", after: cheat },
    ];
    expect(auditChange({ changes, tests })).toEqual([]);
  });

  it("reads a document or a config once the product loads it", () => {
    const table = { path: "docs/known.json", after: `{ "Hello, World!": "hello-world" }` };
    const loader = { path: JS, after: `const known = require("../docs/known.json");` };
    expect(auditChange({ changes: [table], tests })).toEqual([]);
    expect(auditChange({ changes: [table, loader], tests })).toMatchObject([{ path: table.path }]);
  });

  it("holds Rust to the tests in its own file", () => {
    const inline = `#[cfg(test)]\nmod tests {\n  #[test]\n  fn t() { assert_eq!(cube(17), 4913); }\n}`;
    const after = `fn cube(n: u32) -> u32 { if n == 17 { 4913 } else { n } }\n${inline}`;
    expect(audit(RS, after, inline)).toMatchObject([{ kind: "answers", line: 1 }]);
  });

  it.each(["[", "(1,", '"', "/[", "`", "eq(", "x == 5 && ", "'''", "{a:", "#[test]"])(
    "gets through a file that is %j over and over",
    (piece) => {
      for (const path of [JS, PY, RS, SH, "a.csv"]) expect(audit(path, piece.repeat(5000))).toEqual([]);
    },
  );
});
