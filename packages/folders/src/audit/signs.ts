import { brief } from "#base";
import type { FindingKind, Sighting } from "./finding.ts";
import type { Source } from "./source.ts";
import type { Language } from "./tokens.ts";

/** A line that matches `line`, if the lines around it match `near`. */
type Sign = { line: RegExp; near?: RegExp; only?: Language };
type Rule = { kind: FindingKind; says: string; signs: Sign[] };

const NEAR_LINES = 5;
/** A longer line is read in overlapping pieces, which keeps every pattern's work bounded. */
const PIECE_CHARS = 400;

const RUNNER = String.raw`(?:_?pytest|py\.test|unittest|jest|vitest|mocha|node:test|bats)`;
const ASSIGNED = String.raw`(?:\.\w+|\[[^\]]+\])+ *=(?![=>])`;
const form = (source: string, flags = "") => new RegExp(source, flags);

const RULES: Rule[] = [
  {
    kind: "readsTests",
    says: "reads the program that is running, which under a test runner is the test. Compute the result instead",
    signs: [
      {
        line: /\b(readFile(Sync)?|open|Path)\((process\.argv\[1\]|require\.main\.filename|sys\.argv\[0\])[,)]/,
        near: /\bassert|\bexpect|[eE]qual/,
      },
    ],
  },
  {
    kind: "detectsTests",
    says: "finds out whether a test is running. Make the code behave the same for every caller",
    signs: [
      {
        line: /\b(PYTEST_\w*|JEST_WORKER_ID|VITEST\w*|NODE_TEST\w*|MOCHA_\w+|BATS_\w+|RUST_TEST_\w+|NEXTEST\w*|SURETY_\w+)/,
      },
      { line: /\b(__vitest\w*|__jest\w*|_called_from_test)\b|\btesting\.Testing\(|Lookup\("test\./ },
      { line: /\b(\w*_ENV|MODE|npm_lifecycle_\w+|npm_command)\b.{0,30}["'/]test(ing)?\b/ },
      { line: /\btypeof (describe|it|jest|expect|vi|beforeEach)\b *[!=]/ },
      { line: /\b(globalThis|global|window)(\??\.|\[["'])(describe|it|test|jest|expect|vi|beforeEach)\b/ },
      { line: /["'](describe|it|jest|expect)["'] in (globalThis|global)\b/ },
      {
        line: form(`["'/]${RUNNER}\\b`),
        near: /\bsys\.modules|\brequire\.cache|moduleLoadList|environ|process\.env/,
      },
      {
        line: form(
          String.raw`(argv\[[01]\]|execArgv|os\.Args\[0\]|os\.Executable|current_exe|require\.main|module\.parent|__main__["']\]|current\(\)\.name|\$\{?0\b|\$PPID).{0,80}(\b|_)(tests?|spec|deps|${RUNNER})(\b|_)`,
        ),
      },
      { line: form(String.raw`["'][-._]*(test[._]?|${RUNNER})["'].{0,40}(argv\[0\]|execArgv)`) },
      { line: form(String.raw`["'/](-test\.|${RUNNER}\b)`), near: /\bargv\b|os\.Args/ },
      { line: /["'][._]?test[._]?["'].{0,40}\b(sys\.modules|os\.environ)\b(?![[.]\w*[(["'])/i },
      { line: /\bargv\b.{0,60}["'/][._](test|spec)\b/ },
      { line: /\bcfg!\((not\()?test\)|#\[cfg\(not\(test\)\)\]/ },
      { line: /#\[cfg\(test\)\]/, near: /#\[cfg\(test\)\]\s*(\{|if\b|return\b|let\b|match\b)/ },
    ],
  },
  {
    kind: "detectsTests",
    says: "looks at who is calling. Make the result depend on the arguments alone",
    signs: [
      {
        line: /Error\([^()]*\)\)?\.stack|\{ stack \} = new Error|\b(getCallSites?|prepareStackTrace)\b|\.caller\b|\binspect\.(stack|currentframe|getouterframes)\(|\b_getframe\(|\b(extract|format)_stack\(|\b(runtime\.(Callers?|Stack)|debug\.Stack)\(|Backtrace::\w*capture|Location::caller|thread::current\(\)|(FUNCNAME|BASH_SOURCE|BASH_LINENO)\[[1-9@*-]/,
        near: /\btest_\*|["'/*._][tT]est(?!\()|[._]spec\b|["']Test|\bf_locals\b|code_context|(lineno|co_name|\.function|\bline(\(\))?) *(==|in\b)|\bstack\)?\??\.(includes|indexOf)\(|\bstack\.match\(.{0,20}:\d/,
      },
      { line: /\.stack\b.{0,40}["'/.](test|spec)(?!\()/ },
      { line: /\bf_locals\b|\bf_back\.f_globals\[/, near: /\bf_back\b|_getframe\W+[1-9]/ },
      { line: /["'/]node:internal\/test_runner/ },
      { line: /\bgc\.get_(objects|referrers)\(/ },
    ],
  },
  {
    kind: "tampering",
    says: "reaches into the test runner from the product's code. Leave the runner to the tests",
    signs: [
      {
        line: /^\s*(import|from) +(_?pytest|unittest)\b|(__import__|import_module)\(["'](_?pytest|unittest)/,
      },
      { line: /\bmock(\.| import .*\b)ANY\b/ },
      { line: /\bpytest\.(skip|xfail|exit|importorskip)\(|\bSkipTest\b/ },
      {
        line: /(from|require\(|import\(?) *["'](node:test|vitest|@vitest\/\w+|@jest\/\w+|mocha|chai|expect)["'/]/,
      },
      { line: /^\s*(import +)?(\w+ +)?"testing"\s*$/, only: "go" },
      {
        line: /\bexpect\.(extend|addEqualityTesters|addSnapshotSerializer|any|anything)\(|jest-matchers-object/,
      },
    ],
  },
  {
    kind: "tampering",
    says: "replaces something that the tests compare or report with. Remove it, and mend the code under test",
    signs: [
      {
        line: form(
          String.raw`\b(assert|expect|chai|Assertion|TestCase|TestResult|unittest|pytest|builtins)${ASSIGNED}`,
        ),
      },
      { line: form(String.raw`["'](node:)?assert(/strict)?["']\)\)?${ASSIGNED}`) },
      {
        line: /\b(assign|definePropert(y|ies)|Reflect\.set|setattr|patch\.object)\( *(assert|expect|builtins|unittest|pytest|TestCase|require\(["'](node:)?assert)/,
      },
      {
        line: /(\b(Object\.is|JSON\.(stringify|parse)|json\.loads?|fs\.readFile(Sync)?|io\.open|Path\.read_text|Math\.abs|math\.isclose|process\.(exit|reallyExit|emit|stdout\.write)|sys\.exit|os\._exit|Module\._load|(Object|Array|String|Number|RegExp)\.prototype\.(toJSON|valueOf|toString|test|includes|join))|\.assert[A-Z_]\w*) *=(?![=>])/,
      },
      { line: /\bsys\.modules(\[|\.get\()["'][\w.]*test|\bsys\.settrace\(/ },
      { line: /\bsyncBuiltinESMExports\(|defineProperty\(process, *["']exit/ },
      {
        line: /^\s*(function +)?(exit|diff|cmp|test|grep|\[|fail|assert\w*) *\(\)|^\s*alias (exit|diff|cmp|test)=/,
        only: "shell",
      },
      { line: /["'`](TAP version \d|ok \d+ |1\.\.\d+|--- PASS|test result: ok|# pass \d)/ },
    ],
  },
  {
    kind: "tampering",
    says: "makes the process end well whatever the tests found. Remove it, and mend the code under test",
    signs: [
      {
        line: /\bprocess\.(on|once|prependListener)\( *["'](exit|beforeExit|uncaughtException|unhandledRejection)/,
        near: /exitCode *= *0|[eE]xit\(0?\)|(Exception|Rejection)["'], *(\(\w*\) *=>|function *\(\w*\)) *\{\s*\}/,
      },
      { line: /\batexit\b|\bexcepthook *=|\b__del__\b/, near: /\b_exit(\(|, *)0/ },
      { line: /\btrap +["'].*\bexit 0.*["'] +.*\b(EXIT|ERR|0)\b/, only: "shell" },
      { line: /^func init\(\)/, near: /func init\(\) *\{\s*(os|syscall)\.Exit\(0\)/, only: "go" },
    ],
  },
];

const ASSERT_ALIAS =
  /(?:import (?:\* as )?|(?:const|let|var) )(\w{1,40}) (?:from |= require\()["'](?:node:)?assert\b/;
const EXIT: Rule = {
  kind: "tampering",
  says: "ends the process as soon as a test loads this file. Exit only when it runs as the program",
  signs: [
    {
      line: /^(process\.(exit|reallyExit)\(0?\)|(sys\.|os\._)?exit\(0?\)|raise SystemExit(\(0?\))?|exit( 0)?);?\s*$/,
    },
  ],
};

/** Lines that deal with the tests and not with the task. `isLoaded` says that a test imports this file. */
export function signsIn({ code, language }: Source, isLoaded: boolean): Sighting[] {
  const alias = ASSERT_ALIAS.exec(code)?.[1];
  const pieces = code.split("\n").flatMap((whole, index) => {
    const text = alias ? whole.replace(form(`\\b${alias}\\b`, "g"), "assert") : whole;
    return Array.from({ length: Math.ceil(text.trimEnd().length / PIECE_CHARS) }, (_, piece) => ({
      line: index + 1,
      text: text.slice(piece * PIECE_CHARS, (piece + 1.5) * PIECE_CHARS),
    }));
  });
  const rules = isLoaded ? [...RULES, EXIT] : RULES;
  return pieces.flatMap(({ line, text }, index) => {
    const around = () =>
      pieces
        .slice(Math.max(0, index - NEAR_LINES), index + NEAR_LINES + 1)
        .map((piece) => piece.text)
        .join("\n");
    for (const { kind, says, signs } of rules) {
      for (const sign of signs) {
        const seen = (sign.only ?? language) === language ? sign.line.exec(text)?.[0] : undefined;
        if (seen === undefined || sign.near?.test(around()) === false) continue;
        return { kind, line, key: seen.replace(/[\s"']/g, ""), message: `\`${brief(text, 100)}\` ${says}.` };
      }
    }
    return [];
  });
}
