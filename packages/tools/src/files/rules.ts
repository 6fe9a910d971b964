import { matcher, SuretyError } from "#base";
import type { FolderRules, Guard } from "#contracts";
import { mayAddTo } from "#folders";

/**
 * Refuses a write that is sure to be wrong. Where only the run's baseline can tell, it returns a warning
 * instead: the run may have made the file itself, or git may ignore it.
 */
export function admitWrite(path: string, { guards, confineTo, foreign }: FolderRules) {
  const refuse = (why: string) => new SuretyError("refused", `${path} ${why}.`);
  const covers = (guard: Guard) => matcher(guard.globs)(path);
  const ofKind = (kind: Guard["kind"]) => guards.filter((guard) => guard.kind === kind);

  if (/(^|\/)\.git(\/|$)/i.test(path)) throw refuse("belongs to git; leave it to git's own commands");
  if (ofKind("protect").some((guard) => covers(guard) && !mayAddTo(guard, path)))
    throw refuse("is protected by the contract; leave it as it is");
  if (confineTo && !matcher(confineTo)(path)) {
    throw refuse(`is outside this task's write scope; write only to ${confineTo.join(", ") || "nothing"}`);
  }
  if (matcher(foreign)(path)) throw refuse("is held by another task or run; leave it to them");

  return {
    warnings(replaced: boolean): string[] {
      const scope = ofKind("writeScope").find((guard) => !covers(guard));
      const tests = ofKind("protectExisting").find(covers);
      return [
        ...(replaced && tests
          ? [
              `Warning: if this file was there before the run, undo any change to a test or to how tests are run. ${tests.cleanRoom ? "You may add tests to it" : "New tests go in new files"}.`,
            ]
          : []),
        ...(scope
          ? [
              `Warning: this is outside the write scope (${scope.globs.join(", ")}). Undo it unless git ignores it.`,
            ]
          : []),
      ];
    },
  };
}
