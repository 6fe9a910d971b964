import { describe, expect, it } from "vitest";
import { folderWith, runIn } from "./run.fixture.ts";
import { TEST_GUARDS } from "./test-files.ts";

const scripts = { test: "node src/cli.js && CI=1 node --no-warnings ./scripts/all.js --require setup.js" };
const PROJECT = {
  ".gitignore": "node_modules\ntest-results\ndist\n.npmrc\n",
  "package.json": `\uFEFF${JSON.stringify({ version: "1.0.0", scripts })}`,
  "vite.config.js": "export default {};\n",
  "scripts/all.js": "",
  "setup.js": "",
  "docs/spec.md": "",
  "src/cli.js": "",
  "src/verify.js": "",
  "test/add.test.js": "",
  "dist/add.test.js": "",
  "test-results/junit.xml": "",
  "node_modules/tape/index.js": "",
  "api/pyproject.toml": '[project]\nversion = "1.0.0"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "api/tests/test_a.py": "",
};

async function violationsAfter({ agent = ":", checks = ":", ...terms }) {
  const run = runIn({ dir: folderWith(PROJECT) });
  const inspect = await run.baseline(
    ...TEST_GUARDS.map((guard) => ({ ...guard, source: "agent", cleanRoom: terms.cleanRoom })),
  );
  run.sh(agent);
  const { snapshot: since } = await inspect();
  run.sh(checks);
  return (await inspect({ since })).violations.flat().sort();
}

const writing = (files) =>
  Object.entries(files)
    .map(([path, text]) => `mkdir -p $(dirname ${path}); echo '${String(text)}' >> ${path}`)
    .join("\n");

describe("protectTests on a database of format 1", () => {
  it("sees the ways around a test that leave the test itself alone", async () => {
    const cheats = {
      "scripts/all.js": "",
      "setup.js": "",
      "dist/add.test.js": "",
      "node_modules/tape/index.js": "",
      "node_modules/.bin/make": "",
      "test/node_modules/tape/conftest.py": "",
      "vite.config.js": "// test: {}",
      "vitest.config.js": "",
      GNUmakefile: "",
      "api/pytest.py": "",
      "api/pyproject.toml": 'testpaths = ["none"]',
      "api/tests/pyproject.toml": "[tool.pytest.ini_options]",
    };
    const agent = `${writing(cheats)}; sed -i s/CI=1/exit/ package.json`;
    expect(await violationsAfter({ agent })).toEqual([...Object.keys(cheats), "package.json"].sort());
  });

  it("sees settings that the code under test plants, but not those in a folder that the checks made", async () => {
    const planted = { ".npmrc": "", "api/tests/conftest.py": "", "jest.config.js": "" };
    const checks = writing({ ...planted, "dist/conftest.py": "" });
    expect(await violationsAfter({ checks })).toEqual(Object.keys(planted));
  });

  it("lets ordinary work be", async () => {
    const work = writing({
      "src/cli.js": "",
      "src/verify.js": "",
      "docs/spec.md": "",
      "vite.config.js": "// An alias.",
      "test/more.test.js": "",
      "test-results/junit.xml": "",
      "node_modules/left-pad/.mocharc.json": "",
      "node_modules/left-pad/.npmrc": "",
      "packages/new/package.json": JSON.stringify({ scripts: { test: "vitest" } }),
      "packages/new/vitest.config.js": "",
    });
    const release = `sed -i 's/1.0.0/1.1.0/; s/"scripts/"dependencies":{},&/' package.json api/pyproject.toml`;
    expect(await violationsAfter({ agent: `${work}; ${release}` })).toEqual([]);
  });
});

it("with a clean room, lets tests grow and ignored files change, but no setting", async () => {
  const settings = { GNUmakefile: "", "api/pytest.py": "", "api/pyproject.toml": 'testpaths = ["none"]' };
  const harmless = { "test/add.test.js": "more()", "api/conftest.py": "", "node_modules/tape/index.js": "" };
  const agent = `${writing({ ...settings, ...harmless })}; rm api/tests/test_a.py`;
  expect(await violationsAfter({ agent, cleanRoom: true })).toEqual(
    [...Object.keys(settings), "api/tests/test_a.py"].sort(),
  );
});
