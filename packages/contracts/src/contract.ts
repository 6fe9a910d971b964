import { z } from "zod";
import { ArtifactRef } from "./artifact.ts";
import { omittable } from "./formats.ts";
import { Id, JsonSchema, Sha256 } from "./names.ts";
import { ArgumentPatterns } from "./pattern.ts";

export const MAX_TEXT_CHARS = 10_000;

const Text = z.string().trim().min(1).max(MAX_TEXT_CHARS);

/** A path or glob inside the run's folder. */
export const FolderPath = z
  .string()
  .min(1)
  .max(1024)
  .refine((path) => !/^\/|(^|\/)\.\.(\/|$)|\0/.test(path), "give a path inside the folder, without ..")
  .refine((path) => !path.includes("\\"), "separate folders with /")
  .refine((path) => !path.startsWith("!"), "list what is meant; ! is not supported");

export const Globs = z.array(FolderPath).max(200);

export const Check = z.discriminatedUnion("kind", [
  /** Passes on exit code 0. */
  z.strictObject({
    kind: z.literal("command"),
    run: Text,
    timeoutMs: z.int().positive().optional(),
    /** Tests that need not pass, by a part of their name or file. It counts where the runner is read. */
    excused: z.array(Text).max(1000).optional(),
  }),
  z.strictObject({
    kind: z.literal("file"),
    path: FolderPath,
    exists: z.boolean().optional(),
    contains: z.string().optional(),
    sha256: Sha256.optional(),
  }),
  /** A GET. Without `status`, any 2xx passes. */
  z.strictObject({
    kind: z.literal("http"),
    url: z.url(),
    status: z.int().optional(),
    contains: z.string().optional(),
    tool: z.string().optional(),
  }),
  /** `equals` is compared with the first value. Without it or `rowCount`, any first value but false or null passes. */
  z.strictObject({
    kind: z.literal("sql"),
    query: Text,
    params: z.array(z.unknown()).optional(),
    rowCount: z.int().nonnegative().optional(),
    equals: z.union([z.string(), z.number(), z.boolean()]).optional(),
    tool: z.string().optional(),
  }),
  /** Without `contains` or `equals`, any result but an error or `false` passes. */
  z.strictObject({
    kind: z.literal("tool"),
    tool: z.string(),
    arguments: z.unknown().optional(),
    contains: z.string().optional(),
    equals: z.unknown().optional(),
  }),
  /** So many successful calls in the log match, children's included. Without `count`, at least one. */
  z.strictObject({
    kind: z.literal("calls"),
    tool: z.string().min(1),
    arguments: ArgumentPatterns.optional(),
    count: z.int().nonnegative().optional(),
    /** Only calls that a person approved match, or only those that nobody did. */
    approved: z.boolean().optional(),
  }),
  /** The answer is JSON that fits the schema. */
  z.strictObject({ kind: z.literal("schema"), schema: JsonSchema }),
  /** The judge sees the agent's answer only with `seesAnswer`, for statements about the answer itself. */
  z.strictObject({ kind: z.literal("judge"), statement: Text, seesAnswer: z.boolean().optional() }),
  z.strictObject({ kind: z.literal("human"), question: Text }),
]);
export type Check = z.infer<typeof Check>;

export const Clause = z
  .strictObject({ id: Id, description: Text.optional(), check: Check, failsFirst: z.boolean().optional() })
  .refine(
    ({ check, failsFirst }) => !(failsFirst && ["calls", "schema", "judge", "human"].includes(check.kind)),
    "failsFirst needs a command, file, http, sql or tool check",
  );
export type Clause = z.infer<typeof Clause>;

export function withUniqueIds<Item extends string | { id: string }>(items: Item[], context: z.RefinementCtx) {
  const seen = new Set<string>();
  for (const item of items) {
    if (typeof item === "string") continue;
    if (seen.has(item.id)) context.addIssue(`the id "${item.id}" is used twice`);
    seen.add(item.id);
  }
}

export const Acceptance = z
  .array(z.union([Text, Clause]))
  .max(100)
  .superRefine(withUniqueIds);

const FilePath = FolderPath.refine(
  (path) => path.split("/").every((name) => !["", ".", ".git"].includes(name)),
  "give a file's plain path, such as tests/hidden.test.js",
);

/** A file that exists only while the checks run. A run holds its content as an artifact. */
export const HeldOutFile = z.strictObject({ path: FilePath, artifact: ArtifactRef });
export type HeldOutFile = z.infer<typeof HeldOutFile>;

export const MAX_HELD_OUT_FILES = 1000;

const HeldOut = z
  .array(z.union([z.strictObject({ path: FilePath, content: z.string() }), HeldOutFile]))
  .max(MAX_HELD_OUT_FILES)
  .refine((files) => new Set(files.map(({ path }) => path)).size === files.length, "give each path once");

export const FindingKind = z.enum(["answers", "readsTests", "detectsTests", "equality", "tampering"]);
export type FindingKind = z.infer<typeof FindingKind>;

/** The two ways to clear a finding of the audit. */
export const AuditTerms = z.strictObject({
  /** Findings in files that match the glob: those of this kind, or else all. */
  allow: z
    .array(z.strictObject({ path: FolderPath, kind: FindingKind.optional() }))
    .max(200)
    .optional(),
  /** Findings that the agent leaves in are put to a person. */
  review: z.boolean().optional(),
});
export type AuditTerms = z.infer<typeof AuditTerms>;

export const SuccessContract = z.strictObject({
  goal: Text.optional(),
  nonGoals: z.array(Text).max(100).optional(),
  evidence: z.array(Text).max(100).optional(),
  deliverables: z
    .array(z.union([Text, z.strictObject({ path: FolderPath, description: Text.optional() })]))
    .max(100)
    .optional(),
  acceptance: Acceptance.optional(),
  writeScope: Globs.optional(),
  protect: Globs.optional(),
  /** The caller's way to lift an agent's `protectTests`. */
  allowTestChanges: z.boolean().optional(),
  heldOut: HeldOut.optional(),
  audit: AuditTerms.optional(),
});
export type SuccessContract = z.infer<typeof SuccessContract>;

/** What an agent or a repository may ask of every run. The rest is the caller's alone. */
export const StandingContract = SuccessContract.omit({ allowTestChanges: true, heldOut: true, audit: true });

export const RULES_FILE = "surety.contract.yaml";

/** The content of a repository's rules file. Each gate is a command that its CI runs. */
export const RepositoryRules = StandingContract.extend({
  gates: z
    .array(z.union([Text, z.strictObject({ id: Id, run: Text })]))
    .max(100)
    .superRefine(withUniqueIds)
    .optional(),
});
export type RepositoryRules = z.infer<typeof RepositoryRules>;

export const ClauseSource = z.enum(["caller", "agent", "repository", "ci", "model", "runtime"]);
export type ClauseSource = z.infer<typeof ClauseSource>;

/** A clause as a run holds it. Its id is unique in the run. */
export const SourcedClause = z.strictObject({
  id: z.string(),
  source: ClauseSource,
  description: z.string().optional(),
  check: Check,
  failsFirst: z.boolean().optional(),
  /** The checked file is returned with the result. */
  deliverable: z.boolean().optional(),
});
export type SourcedClause = z.infer<typeof SourcedClause>;

/** A limit on what a run may change. `protectExisting` is for tests: it lets new ones be added. */
export const Guard = z.strictObject({
  kind: z.enum(["writeScope", "protect", "protectExisting"]),
  source: ClauseSource,
  globs: z.array(z.string()),
  /** Marks the guards of `protectTests`, and turns on the layers of the proof. Format 1 has none of them. */
  cleanRoom: omittable(z.literal(true)),
});
export type Guard = z.infer<typeof Guard>;
