import { z } from "zod";
import { Labels } from "./application.ts";
import { ArtifactRef, Evidence, MessageBlock } from "./artifact.ts";
import { UsageSummary } from "./budget.ts";
import { ClauseSource } from "./contract.ts";
import { ForkOrigin } from "./fork.ts";
import { omittable } from "./formats.ts";
import { AgentRef } from "./names.ts";
import { Proof, Unchanged } from "./proof.ts";

export const StopReason = z.enum([
  "validated",
  "validation_failed",
  "task_failed",
  "unknown_effect",
  "cancelled",
  "deadline",
  "max_model_calls",
  "max_tool_calls",
  "max_tokens",
  "max_cost",
  "max_repairs",
  "no_progress",
  "model_error",
  "model_refused",
  "context_overflow",
  "check_passed_first",
  "setup_failed",
  "no_recorded_answer",
  "no_stub",
  "recorded_only",
  "internal_error",
]);
export type StopReason = z.infer<typeof StopReason>;

export const ValidationResult = z.strictObject({
  layer: z.enum(["protocol", "structure", "task", "outside"]),
  clauseId: z.string(),
  source: ClauseSource,
  status: z.enum(["passed", "failed", "skipped"]),
  /** `recorded`: a fork took the verdict from another run's log, so it is no proof about the fork. */
  method: z.enum(["checked", "model-judged", "person", "recorded"]),
  description: z.string(),
  detail: z.string(),
  evidence: z.array(Evidence),
});
export type ValidationResult = z.infer<typeof ValidationResult>;

export const UnresolvedItem = z.strictObject({
  kind: z.enum(["unknown_effect", "clause", "task", "stop"]),
  description: z.string(),
  /** With `callId`, what resolves an unknown effect. It may be a child's. */
  runId: z.string().optional(),
  callId: z.string().optional(),
  tool: z.string().optional(),
  idempotencyKey: z.string().optional(),
  clauseId: z.string().optional(),
  taskId: z.string().optional(),
});
export type UnresolvedItem = z.infer<typeof UnresolvedItem>;

export const Outcome = z.enum(["completed", "partial", "failed", "cancelled"]);
export type Outcome = z.infer<typeof Outcome>;

export const Patch = z.strictObject({ baseCommit: z.string(), artifact: ArtifactRef });

export const RunResult = z.strictObject({
  outcome: Outcome,
  /** `stubbed`, for a run with stubs: whatever passed says nothing of the real tools. */
  assurance: z.enum(["checked", "judged", "none", "stubbed"]),
  stopReason: StopReason,
  finalOutput: z.array(MessageBlock),
  /** The answer as a value, where the agent has an `output` schema and the answer fits it. */
  output: omittable(z.unknown()),
  deliverables: z.array(ArtifactRef),
  patch: Patch.optional(),
  /** For a run in a workspace's folder: its change, as a patch for that folder as it was before. */
  folderPatch: omittable(ArtifactRef),
  validation: z.array(ValidationResult),
  proof: omittable(Proof),
  unchanged: omittable(Unchanged),
  unresolved: z.array(UnresolvedItem),
  usage: UsageSummary,
  traceRef: z.string(),
  fork: ForkOrigin.optional(),
});
export type RunResult = z.infer<typeof RunResult>;

export const RunStatus = z.enum(["queued", "running", "waiting", "finished"]);
export type RunStatus = z.infer<typeof RunStatus>;

export const Wait = z.strictObject({
  for: z.enum([
    "approval",
    "input",
    "lock",
    "retry",
    "child",
    "worker",
    "operator",
    "start",
    "sleep",
    "signal",
    "model",
  ]),
  description: z.string(),
  /** When a wait for `start`, `sleep` or `signal` ends at the latest, in epoch milliseconds. */
  until: z.number().optional(),
  /** The name of the signal. */
  signal: z.string().optional(),
});
export type Wait = z.infer<typeof Wait>;

/** Whose a run is. A child or a fork names the conversation of the run that it came from. */
export const Attribution = z.strictObject({
  userId: z.string(),
  conversationId: z.string().optional(),
  agent: AgentRef,
  labels: Labels.optional(),
});
export type Attribution = z.infer<typeof Attribution>;

/** For the events that a reader of the feed acts on, who then need not ask whose they are. */
export const attributed = {
  userId: omittable(z.string()),
  conversationId: omittable(z.string()),
  agent: omittable(AgentRef),
  labels: omittable(Labels),
};

export const RunView = z.strictObject({
  runId: z.string(),
  status: RunStatus,
  ...Attribution.partial().shape,
  agent: AgentRef,
  waiting: z.array(Wait).optional(),
  result: RunResult.optional(),
});
export type RunView = z.infer<typeof RunView>;

export const Approval = z.strictObject({
  id: z.string(),
  runId: z.string(),
  ...Attribution.partial().shape,
  callId: z.string(),
  tool: z.string(),
  arguments: z.unknown(),
  reason: z.string(),
  /** What the user has written since the turn began, oldest first. Read it before you decide. */
  messages: z.array(z.string()).optional(),
  requestedAt: z.number(),
  expiresAt: z.number().optional(),
});
export type Approval = z.infer<typeof Approval>;
