import { matcher, SuretyError } from "#base";
import {
  type ArtifactRef,
  BASELINE,
  BaselineArguments,
  defineTool,
  INSPECT,
  InspectArguments,
  type Inspection,
  type ToolContext,
  toolOutput,
} from "#contracts";
import { type Change, changesBetween, isByChecks, isStray, type Round } from "./changes.ts";
import { diffEvidence, folderPatchOf, patchOf } from "./diff.ts";
import { violationsOf } from "./guards.ts";
import { auditWork, testChangesIn } from "./proof/review.ts";
import { workIn } from "./proof/work.ts";
import { readIfPossible, storeFile } from "./read.ts";
import { takeSeed } from "./room/seed.ts";
import { dropNewBytecode } from "./snapshot/caches.ts";
import { type RawPath, readable } from "./snapshot/paths.ts";
import { rescan, scanBaseline } from "./snapshot/scan.ts";
import { loadSnapshot, takenAtMs } from "./snapshot/snapshot.ts";
import { findSuite } from "./suite/find.ts";
import { projectIn } from "./suite/project.ts";
import { loadSuite, saveSuite } from "./suite/suite.ts";
import { type RunFiles, runFiles } from "./volume.ts";

const LOOK_TIMEOUT_MS = 10 * 60_000;
const MAX_LISTED_PATHS = 50;
const MAX_DELIVERED_BYTES = 128 * 1024 * 1024;

export function baselineTool(volume: string) {
  return defineTool({
    name: BASELINE,
    description: "Record the folder as it is before the first write.",
    input: BaselineArguments,
    effect: "read",
    folder: "read",
    timeoutMs: LOOK_TIMEOUT_MS,
    async run(args, context) {
      const { id, snapshot } = await recordBaseline(runFiles(volume, context), args, context);
      return toolOutput({
        text: `Files in the baseline: ${snapshot.entries.size}.`,
        facts: { snapshot: id },
      });
    },
  });
}

export async function recordBaseline(files: RunFiles, args: BaselineArguments, context: ToolContext) {
  const { guards, checks = [], deliverables = [] } = args;
  const scan = await scanBaseline(files, context, guards);
  if (checks.length > 0) await takeSeed(files, scan.snapshot, context);
  if (guards.some(({ cleanRoom }) => cleanRoom)) {
    const named = new Set([
      ...deliverables,
      ...guards.flatMap(({ kind, globs }) => (kind === "writeScope" ? globs : [])),
    ]);
    const terms = { checks, asked: (path: RawPath) => named.has(readable(path)), signal: context.signal };
    await saveSuite(files, await findSuite(projectIn(context.dir, scan.snapshot), terms));
  }
  return scan;
}

export function inspectTool(volume: string, { format }: { format?: () => Promise<number> }) {
  return defineTool({
    name: INSPECT,
    description: "Compare the folder with its baseline.",
    input: InspectArguments,
    effect: "read",
    folder: "read",
    timeoutMs: LOOK_TIMEOUT_MS,
    async run(args, context) {
      // The first release refuses facts that it doesn't know.
      const withFolderPatch = !args.since && !args.baseCommit && (await format?.()) !== 1;
      const files = runFiles(volume, context);
      const { facts, diff } = await compareWithBaseline(files, { ...args, withFolderPatch }, context);
      return toolOutput({ text: diff.summary, facts, evidence: [diff] });
    },
  });
}

export async function compareWithBaseline(
  files: RunFiles,
  args: InspectArguments & { withFolderPatch?: boolean },
  context: ToolContext,
) {
  const baseline = await loadSnapshot(files, args.baseline);
  const since = args.since === undefined ? undefined : await loadSnapshot(files, args.since);
  const { id, snapshot, objects, bytecode } = await rescan(files, context, baseline);
  if (!since) await dropNewBytecode(context.dir, bytecode, await takenAtMs(files, args.baseline));

  const rounds = await loadRounds(files, args.byChecks);
  if (since) rounds.push({ before: since, after: snapshot });
  const isForeign = matcher(args.foreign);
  const isOurs = (change: Change) => !isForeign(change.name);
  const all = changesBetween(baseline, snapshot);
  const byChecks = new Set(all.filter((change) => isByChecks(change, rounds)));
  const work = all.filter((change) => !change.ignored && !byChecks.has(change));
  const ours = work.filter(isOurs);
  const duringChecks = since ? changesBetween(since, snapshot).filter(isOurs) : [];
  // A report that the checks made may differ each time they run.
  const madeByChecks = new Set([...byChecks].flatMap(({ path, before }) => (before ? [] : path)));
  const isDeliverable = matcher(args.deliverables);
  const { baseCommit } = args;
  const artifact = baseCommit && (await patchOf(objects, work, { baseCommit, context }));
  const suite = args.guards.some(({ cleanRoom }) => cleanRoom) ? await loadSuite(files) : undefined;
  const parts = suite && (await workIn(id, snapshot, { root: context.dir, objects, baseline, suite }));
  const tests = parts && testChangesIn(parts);

  const facts: Inspection = {
    snapshot: id,
    changedFiles: ours.length,
    violations: args.guards.map((guard) =>
      listed(violationsOf(guard, all.filter(isOurs), { baseline, byChecks, tests })),
    ),
    disturbed: listed(
      duringChecks.filter(({ path, before, ignored }) => before && !ignored && !madeByChecks.has(path)),
    ),
    strays: listed(ours.filter((change) => isStray(change) && !isDeliverable(change.name))),
    deliverables: await storeDeliverables(args.deliverables, context),
    ...(artifact && { patch: { baseCommit, artifact } }),
    ...(suite &&
      parts &&
      !since && { findings: await auditWork(parts, { objects, baseline, suite, isOurs }) }),
    ...(args.withFolderPatch && { folderPatch: await folderPatchOf(objects, ours, context) }),
  };
  const diff = await diffEvidence(objects, ours, { uri: `diff:${args.baseline}..${id}`, context });
  return { facts, diff };
}

export function loadRounds(files: RunFiles, rounds: InspectArguments["byChecks"]): Promise<Round[]> {
  const load = async (round: (typeof rounds)[number]) => ({
    before: await loadSnapshot(files, round.before),
    after: await loadSnapshot(files, round.after),
  });
  return Promise.all(rounds.filter(({ before, after }) => before !== after).map(load));
}

function listed(changes: Change[]): string[] {
  return changes.slice(0, MAX_LISTED_PATHS).map(({ name }) => name);
}

/** One that is missing, too large or out of reach is left out: its own file check fails, and says why. */
async function storeDeliverables(paths: string[], context: ToolContext): Promise<ArtifactRef[]> {
  const stored: ArtifactRef[] = [];
  let totalBytes = 0;
  for (const path of new Set(paths)) {
    const file = await readIfPossible(path, context);
    if (!file) continue;
    totalBytes += file.bytes.length;
    if (totalBytes > MAX_DELIVERED_BYTES) {
      throw new SuretyError(
        "deliverables_too_large",
        `The deliverables come to more than ${MAX_DELIVERED_BYTES} bytes. Ask for large files with a file check instead.`,
      );
    }
    stored.push(storeFile(path, file.bytes, context));
  }
  return stored;
}
