import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BASELINE, INSPECT } from "#contracts";
import { openFolders } from "#folders";
import { artifactOf } from "#runtime";
import { TEST_GUARDS } from "#test-files";
import { medianOf, timed } from "../timing.mjs";
import { writerIn } from "../write.mjs";

const GUARDS = { "the tests": TEST_GUARDS, "a glob": [{ kind: "protect", globs: ["**/*.test.*"] }] };
const FOLDERS = [
  { own: 190, installed: 68_000, protect: ["the tests", "a glob"] },
  { own: 190, installed: 11_000, protect: ["a glob"] },
  { own: 5_400, installed: 0, protect: ["the tests"] },
];
/** A scan distrusts the stamps of files that are younger. */
const SETTLE_MS = 3_000;

/** The baseline and a later scan, by calling the executor's tools directly. */
export async function scans(stack, report) {
  for (const { own, installed, protect } of FOLDERS) {
    const dir = join(stack.dataDir, `repository-${own}-${installed}`);
    makeRepository(dir, own, installed);
    await sleep(SETTLE_MS);
    for (const name of protect) {
      const guards = GUARDS[name].map((guard) => ({ ...guard, source: "caller" }));
      const times = await timeScans(join(stack.dataDir, "scans"), dir, guards);
      report(`ms with ${own} files and ${installed} installed, protecting ${name}`, times);
    }
  }
}

function makeRepository(dir, own, installed) {
  const write = writerIn(dir);
  for (let file = 0; file < own; file++) write(`src/m${file % 100}/f${file}.js`, `// ${file}\n`.repeat(1000));
  for (let file = 0; file < installed; file++) write(`node_modules/p${file % 3500}/f${file}.js`, "//\n");
  write(".gitignore", "node_modules\n");
  execFileSync("git", ["init", "--quiet"], { cwd: dir });
}

async function timeScans(dataDir, dir, guards) {
  const folders = openFolders({ dataDir, repositories: {} });
  const context = {
    workspaceId: "default",
    runId: crypto.randomUUID(),
    signal: new AbortController().signal,
    dir,
    store: (content, about) => artifactOf(content, about).ref,
    folder: { guards: [], foreign: [], hidden: [] },
  };
  const call = (name, args) => folders.tools.find((tool) => tool.name === name).run(args, context);

  let facts;
  const baseline = await timed(async () => ({ facts } = await call(BASELINE, { guards })));
  const asked = { baseline: facts.snapshot, guards, foreign: [], byChecks: [], deliverables: [] };
  const later = await medianOf(5, () => timed(() => call(INSPECT, asked)));
  await folders.close();
  return { baseline: Math.round(baseline), later: Math.round(later) };
}
