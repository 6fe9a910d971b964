import { auditChange, type Finding } from "../audit/audit.ts";
import type { Change } from "../changes.ts";
import type { TestChanges } from "../guards.ts";
import type { ObjectStore } from "../snapshot/objects.ts";
import { readable } from "../snapshot/paths.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { onlyGrows } from "../suite/growth.ts";
import { inlineTests } from "../suite/inline.ts";
import { isText, rawTextOf } from "../suite/project.ts";
import type { Suite } from "../suite/suite.ts";
import type { Edit, Work } from "./work.ts";

/* What can be said of a patch by reading it. */

const MAX_AUDITED_BYTES = 32 * 2 ** 20;

export function testChangesIn({ product, tests }: Work): TestChanges {
  const isInline = ({ path }: Edit) => product.some((edit) => edit.path === path);
  function keepsAll(edit: Edit): boolean {
    const { path, was, content, change } = edit;
    if (!content || edit.link !== undefined || (change.before && (!was || change.before.link !== undefined)))
      return false;
    const textOf = (bytes?: Buffer) => {
      const text = bytes ? rawTextOf(bytes) : "";
      return isInline(edit) ? inlineTests(path, text) : text;
    };
    return onlyGrows(path, textOf(was), textOf(content));
  }
  const changesOf = (edits: Edit[]) => new Set(edits.map(({ path }) => path));
  return {
    touched: changesOf(tests),
    grown: changesOf(tests.filter(keepsAll)),
    extended: changesOf(tests.filter(({ addsSettings }) => addsSettings)),
  };
}

type Terms = { objects: ObjectStore; baseline: Snapshot; suite: Suite; isOurs: (change: Change) => boolean };

export async function auditWork(
  { product, tests }: Work,
  { objects, baseline, suite, isOurs }: Terms,
): Promise<Finding[]> {
  const changes = product
    .map((edit) => tests.find(({ path }) => path === edit.path) ?? edit)
    .flatMap(({ change, was, content, link }) =>
      content && isText(content) && link === undefined && isOurs(change)
        ? { path: change.name, before: was?.toString(), after: content.toString() }
        : [],
    );
  if (changes.length === 0) return [];

  const stored = suite.files.flatMap((path) => {
    const entry = baseline.entries.get(path);
    return entry?.stored ? { path, hash: entry.hash } : [];
  });
  const blobs = await objects.read(
    stored.map(({ hash }) => hash),
    MAX_AUDITED_BYTES,
  );
  const texts = stored.flatMap(({ path, hash }) => {
    const content = blobs.get(hash);
    return content && isText(content) ? { path: readable(path), text: content.toString() } : [];
  });
  return auditChange({ changes, tests: texts });
}
