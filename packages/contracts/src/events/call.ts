import { z } from "zod";
import { ArtifactRef, Evidence } from "../artifact.ts";
import { omittable } from "../formats.ts";
import { attributed } from "../result.ts";
import { Effect, FolderAccess } from "../tool.ts";
import { Verdict } from "./task.ts";

export const ToolResult = z.strictObject({
  status: z.enum(["ok", "error", "invalid", "denied", "timeout", "cancelled", "interrupted", "unknown"]),
  /** What the model reads. It is bounded, and never stands in for evidence. */
  observation: z.string(),
  /** The whole text, where the observation is cut. */
  output: ArtifactRef.optional(),
  facts: z.record(z.string(), z.unknown()).optional(),
  evidence: z.array(Evidence).optional(),
  /** Those of the evidence that the model is shown. */
  pictures: omittable(z.array(ArtifactRef)),
  seen: z.record(z.string(), z.string()).optional(),
  /** For a side effect: what is known about it beyond the tool's own word. */
  verification: z.enum(["verified", "refuted", "reconciled", "unverified"]).optional(),
  /** For a call that carries out a check. */
  verdict: Verdict.optional(),
  /** No tool ran: a fork took this result from that event. */
  recorded: z.strictObject({ runId: z.string(), seq: z.int(), effect: Effect }).optional(),
  /** No tool ran: the result is one of the run's stubs. */
  stubbed: z.literal(true).optional(),
  /** After a write in a private checkout: all the work so far, or why it could not be kept. */
  files: z
    .strictObject({
      seenAt: z.number(),
      patch: ArtifactRef.optional(),
      problem: z.string().optional(),
      /** Git's id of the files with that patch. */
      tree: omittable(z.string()),
    })
    .optional(),
  /** In place of `files` once the work is large: what has changed since the earlier result whose tree is `from`. */
  filesChange: z
    .strictObject({
      seenAt: z.number(),
      patch: ArtifactRef.optional(),
      from: z.string(),
      tree: z.string(),
      seriesBytes: z.int(),
    })
    .optional(),
});
export type ToolResult = z.infer<typeof ToolResult>;

const callId = z.string();
const attempt = z.int();

export const callEvents = {
  "tool.requested": z.strictObject({
    callId,
    taskId: z.string(),
    tool: z.string(),
    arguments: z.unknown(),
    /** Who wants it: the model, a task of the plan, a clause, or the runtime itself. */
    origin: z.enum(["model", "task", "check", "runtime"]),
    clauseId: z.string().optional(),
    pool: z.string().optional(),
    folder: FolderAccess.optional(),
    sticky: omittable(z.literal(true)),
  }),
  "input.requested": z.strictObject({ callId, question: z.string() }),
  /** Binds the decision to these arguments and this version of the tool. */
  "approval.requested": z.strictObject({
    callId,
    approvalId: z.string(),
    tool: z.string(),
    toolVersion: z.string(),
    arguments: z.unknown(),
    reason: z.string(),
    /** The run's user may decide, as well as a key with the scope `approve`. */
    approver: omittable(z.literal("user")),
    /** The newest messages that steered the run. */
    messages: omittable(z.array(z.string())),
    expiresAt: z.number().optional(),
    ...attributed,
  }),
  "approval.decided": z.strictObject({
    callId,
    decision: z.enum(["approve", "deny", "expired"]),
    by: z.string(),
    /** The person for whom `by` says that it decided. */
    decidedBy: z.string().optional(),
    reason: z.string().optional(),
  }),
  /** The record of intent: it is committed before the tool runs, and appending it is the claim. */
  "tool.started": z.strictObject({
    callId,
    attempt,
    worker: z.string(),
    timeoutMs: z.number(),
    toolVersion: z.string(),
    effect: Effect,
    /** Absent for a read. */
    idempotencyKey: z.string().optional(),
    confined: z.boolean().optional(),
    /** For a call with a folder or a `sticky` tool: its executor's volume, to which later ones go. */
    volume: omittable(z.string()),
    /** This attempt only asks whether an earlier one took effect. */
    reconciling: z.boolean().optional(),
    /** Given where middleware changed them. */
    arguments: z.unknown().optional(),
    /** The values that the tool's schema filled in or converted, laid out like the arguments. */
    parsed: omittable(z.record(z.string(), z.unknown())),
  }),
  /** The attempt gave no result, and can give none now. */
  "attempt.expired": z.strictObject({
    callId,
    attempt,
    /** `failed`: the tool threw, so nothing happened, and its `retry` allows another attempt. */
    reason: z.enum(["worker_silent", "timeout", "aborted", "in_doubt", "failed"]),
    detail: z.string().optional(),
    retryAt: z.number().optional(),
  }),
  /** Reconciling found no effect. With `askAgainAt` that proves nothing yet: the attempt may still land. */
  "effect.not_found": z.strictObject({ callId, attempt, askAgainAt: z.number().optional() }),
  /** A late result, or a person's word on an unknown effect. It may follow the run's end. */
  "effect.resolved": z.strictObject({
    callId,
    taskId: z.string(),
    tool: z.string(),
    outcome: z.enum(["done", "not_done", "failed"]),
    by: z.string(),
    /** Given for a late result. */
    attempt: attempt.optional(),
    /** Given for a late signal: its id. */
    signalId: z.string().optional(),
    /** A person had found the opposite, so the effect needs a person again. */
    contradicts: omittable(z.literal(true)),
    observation: z.string(),
    evidence: z.array(Evidence).optional(),
  }),
  "tool.finished": ToolResult.extend({ callId, taskId: z.string(), attempt: attempt.optional() }),
};
