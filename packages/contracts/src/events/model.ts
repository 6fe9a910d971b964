import { z } from "zod";
import { ArtifactRef } from "../artifact.ts";
import { TokenUsage } from "../budget.ts";
import { FinishReason, ModelError } from "../model.ts";
import { Sha256 } from "../names.ts";

/** Rebuilds a request byte for byte from the log. Its size doesn't grow with the history. */
export const ContextManifest = z.strictObject({
  /** The artifact with all that precedes the history: encoding, system text, tools and opening messages. */
  preamble: Sha256,
  /** Where middleware changed the preamble: the one that it was given. */
  original: Sha256.optional(),
  /** The task's events that follow it, both ends included. */
  history: z.strictObject({ from: z.int(), to: z.int() }).optional(),
  /** Where middleware changed the messages: the last link of a chain of artifacts that replaces them. */
  rewritten: Sha256.optional(),
  maxOutputTokens: z.int().optional(),
  /** Estimated tokens, by section. */
  included: z.record(z.string(), z.int()),
  /** Why a section, or part of one, is not there. */
  omitted: z.record(z.string(), z.string()).optional(),
  bodySha256: Sha256,
});
export type ContextManifest = z.infer<typeof ContextManifest>;

export const RequestPurpose = z.enum(["step", "compaction", "judge", "draft", "route"]);
export type RequestPurpose = z.infer<typeof RequestPurpose>;

/** A task has one request open at most. `request` counts through the run from 1, and fences the reply. */
const request = { taskId: z.string(), request: z.int() };

const exchange = {
  latencyMs: z.number().optional(),
  providerRequestId: z.string().optional(),
  providerResponseId: z.string().optional(),
};

export const modelEvents = {
  "model.requested": z.strictObject({
    ...request,
    purpose: RequestPurpose,
    /** Counts the tries since the last reply. */
    attempt: z.int(),
    worker: z.string(),
    timeoutMs: z.number(),
    provider: z.string(),
    model: z.string(),
    reserved: z.strictObject({ tokens: z.int(), costUsd: z.number() }).optional(),
    manifest: ContextManifest,
  }),
  /** Each call's tool and arguments are in its `tool.requested`, which is committed with this event. */
  "model.responded": z.strictObject({
    ...request,
    ...exchange,
    purpose: RequestPurpose,
    text: z.string(),
    calls: z.array(
      z.strictObject({ callId: z.string(), providerId: z.string().optional(), echo: z.unknown().optional() }),
    ),
    finish: FinishReason,
    echo: z.unknown().optional(),
    usage: TokenUsage,
    raw: ArtifactRef,
  }),
  "model.failed": z.strictObject({
    ...request,
    ...exchange,
    error: ModelError,
    usage: TokenUsage.optional(),
    raw: ArtifactRef.optional(),
    retryAt: z.number().optional(),
    /** The provider turned the request away, and is waited for. Such a request is not counted. */
    outage: z.boolean().optional(),
    /** The agent's fallback model takes over the task. */
    fallback: z.boolean().optional(),
  }),
  /** The reply was of no use. The model reads `note` before its next step. */
  "model.corrected": z.strictObject({
    taskId: z.string(),
    fault: z.enum(["empty", "truncated", "bad_generation", "repeating"]),
    note: z.string(),
  }),
  /** From here on, `summary` stands in for the task's history before `keptFrom`. */
  "context.compacted": z.strictObject({ taskId: z.string(), summary: z.string(), keptFrom: z.int() }),
};
