import { brief, SuretyError } from "#base";
import { type ArtifactRef, type Evidence, MAX_ARTIFACT_BYTES, type ToolContext } from "#contracts";
import type { Change } from "./changes.ts";
import type { ObjectStore, Placement } from "./snapshot/objects.ts";

const MAX_DIFF_BYTES = 256 * 1024;
const MAX_LISTED_CHANGES = 500;
const DIFF = "text/x-diff";

/** For a person or a judge to read. It lists the files first, because the diff below may be cut. */
export async function diffEvidence(
  objects: ObjectStore,
  changes: Change[],
  { uri, context }: { uri: string; context: ToolContext },
): Promise<Evidence> {
  const summary = `${changes.length} ${changes.length === 1 ? "file differs" : "files differ"} from the baseline.`;
  const list = changes.slice(0, MAX_LISTED_CHANGES).map(describe);
  const text = [summary, ...list, "", await diffOf(objects, changes.filter(isStored))].join("\n");
  return {
    kind: "diff",
    uri,
    summary,
    artifact: context.store(text, { mediaType: DIFF, name: "changes.diff" }),
  };
}

function describe(change: Change): string {
  const verb = change.before ? (change.after ? "changed" : "deleted") : "added";
  return `${verb} ${JSON.stringify(change.name)}${isStored(change) ? "" : " (content not shown)"}`;
}

function isStored({ before, after }: Change): boolean {
  return [before, after].every((entry) => !entry || entry.stored);
}

function treesOf(objects: ObjectStore, changes: Change[]) {
  return Promise.all([
    objects.tree(changes.map(({ path, before }) => [path, before])),
    objects.tree(changes.map(({ path, after }) => [path, after])),
  ]);
}

async function diffOf(objects: ObjectStore, changes: Change[]): Promise<string> {
  if (changes.length === 0) return "";
  const [from, to] = await treesOf(objects, changes);
  const { output, cut } = await objects.diff(from.id, to.id, { binary: false, maxBytes: MAX_DIFF_BYTES });
  return output.toString() + (cut ? `\n[… cut at ${MAX_DIFF_BYTES} bytes …]\n` : "");
}

export async function patchOf(
  objects: ObjectStore,
  changes: Change[],
  { baseCommit, context }: { baseCommit: string; context: ToolContext },
): Promise<ArtifactRef | undefined> {
  return storePatch((await wholePatch(objects, changes, baseCommit)).patch, context);
}

/** Undefined for one that changes nothing: git applies no empty patch. */
export function storePatch(patch: Buffer, context: ToolContext): ArtifactRef | undefined {
  return patch.length > 0 ? context.store(patch, { mediaType: DIFF, name: "changes.patch" }) : undefined;
}

/** The changed files laid over the base commit. */
export async function wholePatch(objects: ObjectStore, changes: Change[], baseCommit: string) {
  for (const folder of await objects.submodulesIn(baseCommit)) {
    const inside = changes.find(({ name }) => name.startsWith(`${folder}/`));
    if (inside) throw noPatch(`${JSON.stringify(inside.name)} is in a submodule`, "Undo that change");
  }
  const unread = changes.find(({ after }) => after && !after.stored);
  if (unread) throw noPatch(`${JSON.stringify(unread.name)} is too large or can't be read`);
  const placements = changes.map(({ path, after }): Placement => [path, after]);
  const tree = await objects.tree(placements, baseCommit);
  if (tree.refusal) throw noPatch(`git refuses a file's name (${brief(tree.refusal, 200)})`);
  const { output, cut } = await objects.diff(baseCommit, tree.id, {
    binary: true,
    maxBytes: MAX_ARTIFACT_BYTES,
  });
  if (cut) throw noPatch(`it would be larger than ${MAX_ARTIFACT_BYTES} bytes`);
  return { tree: tree.id, patch: output };
}

/** The changes as a patch for the baseline. The work is in the folder anyway, so one that git can't hold is no error. */
export async function folderPatchOf(
  objects: ObjectStore,
  changes: Change[],
  context: ToolContext,
): Promise<ArtifactRef | undefined> {
  if (changes.length === 0 || !changes.every(isStored)) return undefined;
  const [from, to] = await treesOf(objects, changes);
  if (from.refusal || to.refusal) return undefined;
  const { output, cut } = await objects.diff(from.id, to.id, { binary: true, maxBytes: MAX_ARTIFACT_BYTES });
  return cut ? undefined : context.store(output, { mediaType: DIFF, name: "changes.patch" });
}

function noPatch(
  cause: string,
  remedy = "Remove such files, or list them in the repository's .gitignore",
): SuretyError {
  return new SuretyError("patch_impossible", `Can't make a patch: ${cause}. ${remedy}.`);
}
