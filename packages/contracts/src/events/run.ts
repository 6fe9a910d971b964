import { z } from "zod";
import { Labels, RunContext } from "../application.ts";
import { ArtifactRef, MessageBlock } from "../artifact.ts";
import { Budget, UsageSummary } from "../budget.ts";
import { AuditTerms, ClauseSource, Guard, HeldOutFile, SourcedClause } from "../contract.ts";
import { ForkOrigin, ForkTools } from "../fork.ts";
import { omittable } from "../formats.ts";
import { Source } from "../input.ts";
import { AgentRef, Sha256 } from "../names.ts";
import { Task } from "../plan.ts";
import { attributed, Outcome, RunResult, StopReason } from "../result.ts";
import { Stubs } from "../stub.ts";

/** What a child inherits. Its root holds the folder's lock for the whole tree. */
const Parent = z.strictObject({
  runId: z.string(),
  callId: z.string(),
  rootRunId: z.string(),
  /** How many more levels of children may follow. */
  depthLeft: z.int(),
  confineTo: z.array(z.string()).optional(),
  foreign: z.array(z.string()),
  volume: z.string().optional(),
  /** The conversation that the tree works for. The child is no turn of it. */
  conversationId: omittable(z.string()),
});

export const Lock = z.strictObject({
  /** `conversation`, `slot` or `folder`. */
  id: z.string(),
  /** What is queued for, within the workspace. */
  resource: z.string(),
  /** Holders whose scopes don't overlap may share the resource. */
  scope: z.array(z.string()).optional(),
  /** How many may hold it at once. One, if absent. */
  capacity: z.int().optional(),
});
export type Lock = z.infer<typeof Lock>;

/** The id that a chat client gave the message. */
const messageId = z.string().optional();

export const runEvents = {
  "run.accepted": z.strictObject({
    agent: AgentRef,
    userId: z.string(),
    request: z.array(MessageBlock),
    attachments: z.array(ArtifactRef).optional(),
    messageId,
    conversationId: z.string().optional(),
    /** Its agent has `sharedConversations`. */
    shared: z.literal(true).optional(),
    context: RunContext.optional(),
    labels: Labels.optional(),
    locale: z.string().optional(),
    source: Source.optional(),
    startAt: z.number().optional(),
    deadline: z.number().optional(),
    /** The caller's and the agent's, at the lower of each limit. */
    budget: Budget,
    workflow: z.array(Task).optional(),
    parent: Parent.optional(),
    /** False keeps it from webhooks, which format 1 doesn't have. */
    notify: omittable(z.boolean()),
    stubs: Stubs.optional(),
    /** Tells the same input, sent again, from another under the same id. */
    inputHash: Sha256.optional(),
    /** The caller's W3C trace context, which the run's trace continues. */
    traceparent: z.string().optional(),
    /** In a fork, and in every child below one. */
    fork: ForkOrigin.extend({
      /** A fork is no turn of its original's conversation. It only reads the turns before that run. */
      conversation: z.strictObject({ id: z.string(), before: z.string() }).optional(),
    }).optional(),
  }),
  /** What precedes it is a copy of the original's history. What follows is the fork's own. */
  "run.forked": z.strictObject({
    agent: AgentRef,
    budget: Budget,
    tools: ForkTools,
    by: z.string(),
    /** For a live fork with a checkout: the work up to here, as a series of patches to lay over a new one. */
    patch: ArtifactRef.optional(),
  }),
  /** The contract only ever grows. */
  "contract.extended": z.strictObject({
    source: ClauseSource,
    goal: z.string().optional(),
    clauses: z.array(SourcedClause),
    guards: z.array(Guard),
    heldOut: z.array(HeldOutFile).optional(),
    audit: AuditTerms.optional(),
  }),
  "message.received": z.strictObject({
    message: z.array(MessageBlock),
    messageId: omittable(z.string()),
    by: z.string(),
    /** The question that it answers. Without one it steers the run's next step. */
    callId: z.string().optional(),
    /** The RunInput that it came as, with `onBusy: "steer"`. That id has no run. */
    input: z.strictObject({ runId: z.string(), hash: Sha256 }).optional(),
  }),
  "lock.requested": Lock,
  "lock.acquired": z.strictObject({ id: z.string() }),
  "lock.released": z.strictObject({ id: z.string() }),
  /** Work is about to change something, so the state before it must be recorded first. */
  "baseline.requested": z.strictObject({ callId: z.string().optional() }),
  "baseline.recorded": z.strictObject({}),
  /** The checkout's volume has no executor, so it is made again elsewhere. Each task's model reads `note`. */
  "checkout.lost": z.strictObject({ note: z.string() }),
  "child.requested": z.strictObject({
    callId: z.string(),
    agentId: z.string(),
    goal: z.string(),
    budget: Budget.optional(),
    /** The child's answer becomes this task's. */
    handoff: z.boolean().optional(),
  }),
  "child.started": z.strictObject({ callId: z.string(), runId: z.string(), agent: AgentRef, budget: Budget }),
  "child.stopping": z.strictObject({ callId: z.string() }),
  "child.finished": z.strictObject({
    callId: z.string(),
    runId: z.string(),
    outcome: Outcome,
    usage: UsageSummary,
    /** The part of `usage` that counts against the budget: all but the child's checks. */
    spent: UsageSummary,
    hasUnknownEffects: z.boolean(),
  }),
  /** A process could not do this work and left it for one that can. */
  "work.deferred": z.strictObject({ work: z.string(), reason: z.string() }),
  "timer.fired": z.discriminatedUnion("timer", [
    z.strictObject({ timer: z.literal("request"), taskId: z.string() }),
    z.strictObject({ timer: z.literal("call"), callId: z.string() }),
    z.strictObject({ timer: z.literal("grace") }),
    /** `by` is whoever woke the run before its `startAt`. */
    z.strictObject({ timer: z.literal("start"), by: z.string().optional() }),
  ]),
  "run.stopping": z.strictObject({ reason: StopReason, detail: z.string(), by: z.string().optional() }),
  "run.finished": z.strictObject({ result: RunResult, ...attributed }),
};
