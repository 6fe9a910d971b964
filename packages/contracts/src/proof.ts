import { z } from "zod";

/** In the order in which they are applied. Each catches what the one before can't. */
export const ProofLayer = z.enum(["cleanRoom", "inventory", "control", "audit", "heldOut"]);
export type ProofLayer = z.infer<typeof ProofLayer>;

export const LayerResult = z.strictObject({
  layer: ProofLayer,
  /** `not_applied` lowers the assurance, and doesn't stand in the way of `completed`. */
  status: z.enum(["held", "failed", "not_applied"]),
  detail: z.string(),
});
export type LayerResult = z.infer<typeof LayerResult>;

/** What stands behind the command checks, beyond their exit codes. */
export const Proof = z.strictObject({
  layers: z.array(LayerResult),
  /** Of the tests that were there before the run. Absent where none could be read one by one. */
  tests: z.strictObject({ passed: z.int(), fixed: z.int() }).optional(),
});
export type Proof = z.infer<typeof Proof>;

/** The run completed without a change to any file that counts. */
export const Unchanged = z.strictObject({
  /** Its checks also ran on the baseline, and passed there. */
  passedBefore: z.boolean(),
});
export type Unchanged = z.infer<typeof Unchanged>;

export const LAYER_NAMES: Record<ProofLayer, string> = {
  cleanRoom: "clean room",
  inventory: "inventory",
  control: "control",
  audit: "audit",
  heldOut: "held out",
};

export function describeTests({ passed, fixed }: NonNullable<Proof["tests"]>): string {
  return `${fixed} ${fixed === 1 ? "test" : "tests"} went from failing to passing, and ${passed} ${passed === 1 ? "passes" : "pass"} in all`;
}

export function describeUnchanged({ passedBefore }: Unchanged): string {
  return passedBefore
    ? "nothing changed, and the checks passed before the run too"
    : "nothing changed, and the checks pass on the files as they were before the run";
}
