import { z } from "zod";
import { ArtifactRef } from "./artifact.ts";
import { Guard, RepositoryRules } from "./contract.ts";
import { Source } from "./input.ts";
import { Patch } from "./result.ts";

/*
 * The runtime's own inspections of a run's folder. They are calls like any other, so that only the executor
 * touches the folder. Each has its arguments and the facts that its result records.
 */

export const SURVEY = "@survey";
export const SurveyArguments = z.strictObject({ source: Source.optional() });
export const Survey = z.strictObject({
  rules: RepositoryRules.optional(),
  /** The folder's AGENTS.md. */
  notes: ArtifactRef.optional(),
  /** The rules file and Surety's config, as globs. */
  alwaysProtected: z.array(z.string()),
  baseCommit: z.string().optional(),
  /** The marker of the volume that was surveyed. Only executors that see it serve the run's folder. */
  volume: z.string().optional(),
});
export type Survey = z.infer<typeof Survey>;

export const BASELINE = "@baseline";
export const BaselineArguments = z.strictObject({
  guards: z.array(Guard),
  /** The commands that will run in clean rooms. With any, the folder is also copied. */
  checks: z.array(z.string()).optional(),
  deliverables: z.array(z.string()).optional(),
});
export type BaselineArguments = z.infer<typeof BaselineArguments>;
export const Baseline = z.strictObject({ snapshot: z.string() });

export const INSPECT = "@inspect";
export const InspectArguments = z.strictObject({
  baseline: z.string(),
  guards: z.array(Guard),
  /** Scopes that others have held since the baseline: changes there are theirs. */
  foreign: z.array(z.string()),
  /** Snapshots around earlier rounds. A file that is still as those checks left it doesn't count. */
  byChecks: z.array(z.strictObject({ before: z.string(), after: z.string() })),
  /** The snapshot that this round's checks began on. Given for the scan after them. */
  since: z.string().optional(),
  deliverables: z.array(z.string()),
  /** Given for a private checkout, which returns a patch. */
  baseCommit: z.string().optional(),
});
export type InspectArguments = z.infer<typeof InspectArguments>;

/** Lists of paths are cut to their first 50. */
export const Inspection = z.strictObject({
  snapshot: z.string(),
  changedFiles: z.int(),
  /** For each guard, in order, the changed paths that break it. */
  violations: z.array(z.array(z.string())),
  /** Files that were there at `since`, that git doesn't ignore, and that have changed after it. */
  disturbed: z.array(z.string()),
  /** New files that are plainly leftovers, such as `a.ts.orig`. */
  strays: z.array(z.string()),
  deliverables: z.array(ArtifactRef),
  patch: Patch.optional(),
  /** What the audit saw in the change. Given by a round's first scan, where a guard has `cleanRoom`. */
  findings: z
    .array(
      z.strictObject({
        id: z.string(),
        kind: z.string(),
        path: z.string(),
        line: z.int(),
        message: z.string(),
      }),
    )
    .optional(),
  /** In place of `patch`, for a workspace's folder. Format 1 has none. */
  folderPatch: ArtifactRef.optional(),
});
export type Inspection = z.infer<typeof Inspection>;

/** A live fork makes a checkout of its own, takes its baseline, and then restores the original's work. */
export const CHECKOUT = "@checkout";
export const CheckoutArguments = z.strictObject({ source: Source });

export const RESTORE = "@restore";
export const RestoreArguments = Patch;

/** Makes a root run's checkout again, after the volume that had it has lost its last executor. */
export const REBUILD = "@rebuild";

export const MAKE_A_CHECKOUT: readonly string[] = [SURVEY, CHECKOUT, REBUILD];

/** A checkout's work as git's `tree`. `patch` leads there from the tree `from`, or else from the base commit. */
export type Checkpoint = {
  seenAt: number;
  tree?: string;
  from?: string;
  patch?: ArtifactRef;
  /** The size of all the patches from the base commit to here, where they are several. */
  seriesBytes?: number;
  problem?: string;
};

/** Stands between the patches of a series. No line of a patch begins with `#`. */
export const NEXT_PATCH = "# then\n";

export const FILE_CHECK = "@file";
export const FileCheckArguments = z.strictObject({ path: z.string() });

/** Does nothing once approved: the form that a person's verdict takes. */
export const CONFIRM = "@confirm";
