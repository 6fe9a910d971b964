import type { Guard } from "#contracts";

const SCRIPT = "{sh,js,mjs,cjs,ts,py}";
const RUNNERS =
  "vitest,@vitest,jest,jest-*,@jest,mocha,ava,tap,tape,uvu,jasmine,jasmine-core,qunit,@playwright,c8,nyc";
const ASSERTIONS = "expect,chai,should,sinon,supertest,@testing-library";

/** Files that say what "the tests pass" means, the runner's own among them. New ones may be added beside them. */
const TESTS = [
  "**/{test,tests,__tests__,spec,specs,testdata,__snapshots__,__mocks__}/**",
  "**/{t/*.t,*.bats,setupTests.*}",
  "**/{test,tests}.*",
  `**/{spec,*-spec}.${SCRIPT}`,
  "**/*{.,_}spec.*",
  "**/*{.,_,-}{test,tests}.*",
  "**/test{_,-}*",
  "**/*{Test,Tests}.{java,kt,cs,php,swift}",
  `**/{run-tests,run_tests,runtests}.${SCRIPT}`,
  // Elsewhere, as in src/verify.js, these are the names of ordinary code.
  `{check,verify,ci}.${SCRIPT}`,
  `**/{scripts,tools,ci}/{check,verify,ci}.${SCRIPT}`,
  "**/{package.json,pyproject.toml,Makefile,vite.config.*}",
  "**/{vitest,jest,playwright,ava,karma}.{config,conf,workspace,setup}.*",
  "**/.mocharc*",
  `**/node_modules/{.bin,${RUNNERS},${ASSERTIONS}}/**`,
  "**/site-packages/{pytest,_pytest,pluggy}/**",
];

/** Files that are obeyed, or run in a test runner's place, just because they exist. So adding one is a change too. */
export const TEST_SETUP = [
  "**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,setup.cfg,sitecustomize.py}",
  "**/{.rspec,.npmrc,.yarnrc,.yarnrc.yml,phpunit.xml,GNUmakefile,makefile}",
  "**/{pytest,unittest}{.py,.pyc,/__init__.py,/__main__.py}",
  "**/{test,tests,__tests__,spec}/node_modules",
  "**/node_modules/.bin/{node,npm,npx,yarn,pnpm,bun,deno,sh,bash,env,make,python,python3,pytest,go,cargo}",
];

/** What `protectTests` stands for. */
export const TEST_GUARDS: Omit<Guard, "source">[] = [
  { kind: "protectExisting", globs: TESTS, cleanRoom: true },
  { kind: "protect", globs: TEST_SETUP, cleanRoom: true },
];

/** New tests may need new fixtures. In a clean room the old tests also run without them. */
export function mayAddTo({ cleanRoom }: Guard, path: string): boolean {
  return cleanRoom === true && /(^|\/)conftest\.py$/.test(path);
}
