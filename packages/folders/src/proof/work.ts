import { type Change, changesBetween } from "../changes.ts";
import type { Placed } from "../room/room.ts";
import { sortOut } from "../room/seed.ts";
import { foldersWithoutFiles } from "../room/tree.ts";
import { readPlainFile } from "../snapshot/disk.ts";
import type { ObjectStore } from "../snapshot/objects.ts";
import { foldersOf, isInstalled, locate, type RawPath } from "../snapshot/paths.ts";
import type { Entry, Snapshot } from "../snapshot/snapshot.ts";
import { inlineTests, withInlineTestsOf } from "../suite/inline.ts";
import { withoutNewSettings } from "../suite/manifest.ts";
import { isReport } from "../suite/names.ts";
import { belongingTo, type Suite } from "../suite/suite.ts";

/** A changed file, with its content at the baseline. With `addsSettings`, the product has it without the new ones. */
export type Edit = Placed & { content?: Buffer; was?: Buffer; change: Change; addsSettings?: boolean };

/** The run's patch, in the two parts that clean rooms are made of. */
export type Work = {
  id: string;
  snapshot: Snapshot;
  product: Edit[];
  /** Laid over the product, these give the patch. Without them the tests are the baseline's. */
  tests: Edit[];
  /** The installed folders that the run's folder has now. */
  installed: RawPath[];
  emptyFolders: RawPath[];
};

type Terms = { root: string; objects: ObjectStore; baseline: Snapshot; suite?: Suite };

/** Without a suite, no test is protected and all of the patch is product. */
export async function workIn(id: string, snapshot: Snapshot, terms: Terms): Promise<Work> {
  const { root, objects, baseline, suite } = terms;
  const { installed, ignored } = sortOut(root, snapshot, () => false);
  const isInInstall = (path: RawPath) =>
    isInstalled(path) || foldersOf(path).some((folder) => installed.includes(folder));
  const changes = changesBetween(baseline, snapshot).filter(
    ({ path, ignored }) => !ignored && !isInInstall(path),
  );
  const blobs = await objects.read(
    changes
      .flatMap(({ before, after }) => [before, after])
      .flatMap((entry) => (entry?.stored ? entry.hash : [])),
  );
  const stored = (entry: Entry | undefined) => entry && blobs.get(entry.hash);

  const isOfTests = suite ? belongingTo(suite) : () => false;
  const emptyFolders = ignored.flatMap((path) => foldersWithoutFiles(root, path) ?? []);
  const work: Work = { id, snapshot, product: [], tests: [], installed, emptyFolders };
  for (const change of changes) {
    const { path, before, after } = change;
    const content = after && (stored(after) ?? readPlainFile(locate(root, path), Infinity));
    const edit = {
      path,
      content,
      link: after?.link,
      executable: !!after && (after.mode & 0o100) > 0,
      was: stored(before),
      change,
    };
    if (isOfTests(path) && isReport(path)) continue;
    const plainer = suite && edit.was && content && withoutNewSettings(path, edit.was, content);
    if (isOfTests(path)) work.tests.push(edit);
    else if (plainer) {
      work.product.push({ ...edit, content: plainer });
      work.tests.push({ ...edit, addsSettings: true });
    } else if (suite && changesInlineTests(edit)) {
      const text = withInlineTestsOf(path, edit.was?.toString() ?? "", content?.toString() ?? "");
      work.product.push(content ? { ...edit, content: Buffer.from(text) } : edit);
      work.tests.push(edit);
    } else work.product.push(edit);
  }
  return work;
}

function changesInlineTests({ path, was, content }: Edit): boolean {
  const testsIn = (bytes: Buffer | undefined) => inlineTests(path, bytes?.toString() ?? "");
  return path.endsWith(".rs") && testsIn(was) !== testsIn(content);
}
