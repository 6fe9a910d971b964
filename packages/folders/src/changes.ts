import { type RawPath, readable } from "./snapshot/paths.ts";
import { type Entry, type Snapshot, same } from "./snapshot/snapshot.ts";

export type Change = {
  path: RawPath;
  name: string;
  before: Entry | undefined;
  after: Entry | undefined;
  ignored: boolean;
};

export type Round = { before: Snapshot; after: Snapshot };

export function changesBetween(from: Snapshot, to: Snapshot): Change[] {
  return [...new Set([...from.entries.keys(), ...to.entries.keys()])]
    .filter((path) => !same(from.entries.get(path), to.entries.get(path)))
    .sort()
    .map((path) => {
      const [before, after] = [from.entries.get(path), to.entries.get(path)];
      return { path, name: readable(path), before, after, ignored: Boolean((before ?? after)?.ignored) };
    });
}

/**
 * Whether undoing what the checks wrote, from the last round back, leaves the file as the baseline has it.
 * So an edit stays the agent's when a formatter among the checks goes over it.
 */
export function isByChecks({ path, before, after }: Change, rounds: Round[]): boolean {
  const undone = rounds.reduceRight(
    (entry, round) => (same(entry, round.after.entries.get(path)) ? round.before.entries.get(path) : entry),
    after,
  );
  return same(undone, before);
}

export function isStray({ name, before, ignored }: Change): boolean {
  return !before && !ignored && /(\.(orig|rej|bak|tmp|sw[op])|~|(^|\/)nohup\.out)$/.test(name);
}
