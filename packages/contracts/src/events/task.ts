import { z } from "zod";
import { Evidence } from "../artifact.ts";
import { omittable } from "../formats.ts";
import { ReplanReason, Task } from "../plan.ts";
import { StopReason, ValidationResult } from "../result.ts";

export const Verdict = z.strictObject({
  passed: z.boolean(),
  detail: z.string(),
  /** The check could not be carried out, so no repair by the agent would help. */
  broken: z.boolean().optional(),
});
export type Verdict = z.infer<typeof Verdict>;

const taskId = z.string();
const round = z.int();

export const taskEvents = {
  "route.decided": z.strictObject({
    route: z.enum(["workflow", "loop", "graph", "model", "bundle", "specialist", "approval"]),
    reason: z.string(),
    by: z.enum(["rule", "model"]),
    /** The agent's own route that was taken, if any. */
    name: z.string().optional(),
    model: z.string().optional(),
  }),
  /** The root task is in every version, so `tasks` leaves it out. */
  "plan.committed": z.strictObject({
    version: z.int(),
    tasks: z.array(Task),
    concurrency: z.int(),
    /** Tasks of the last version whose work still counts. Every other task starts afresh. */
    kept: z.array(taskId).optional(),
    reason: ReplanReason.optional(),
    /** The model's call that wrote the plan. Its result is the plan's outcome. */
    callId: z.string().optional(),
  }),
  "task.started": z.strictObject({ taskId, planVersion: z.int() }),
  /** The task's work is over without a candidate. What it still has open is wound down first. */
  "task.stopping": z.strictObject({ taskId, reason: StopReason, detail: z.string() }),
  "task.finished": z.strictObject({
    taskId,
    status: z.enum(["succeeded", "failed", "skipped", "cancelled"]),
    detail: z.string().optional(),
  }),
  "candidate.proposed": z.strictObject({ taskId, text: z.string() }),
  "validation.started": z.strictObject({ taskId, round }),
  "judgement.requested": z.strictObject({ taskId, clauseIds: z.array(z.string()) }),
  "judgement.given": z.strictObject({
    taskId,
    verdicts: z.array(Verdict.extend({ clauseId: z.string() })),
    evidence: z.array(Evidence),
  }),
  /** Files changed under the checks, so what they found says nothing about the folder. */
  "validation.voided": z.strictObject({ taskId, round, paths: z.array(z.string()) }),
  "validation.failed": z.strictObject({
    taskId,
    round,
    results: z.array(ValidationResult),
    /** The observation that goes back to the agent. Absent when the failure is final. */
    feedback: z.string().optional(),
  }),
  "validation.passed": z.strictObject({
    taskId,
    round,
    results: z.array(ValidationResult),
    /** The answer, where its schema filled in defaults. */
    answer: omittable(z.string()),
  }),
};
