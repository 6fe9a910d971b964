import { z } from "zod";
import { TokenRequest } from "./api.ts";
import { Labels, RunContext } from "./application.ts";
import { ArtifactRef } from "./artifact.ts";
import { RunInput } from "./input.ts";
import { Id, Label } from "./names.ts";
import { MAX_PAGE } from "./pages.ts";
import { Outcome, StopReason } from "./result.ts";

/* Conversation tokens and the transcript. */

/** What a token fixes for every turn that its holder starts. */
export const ChatSettings = z.strictObject({
  agentId: Id.optional(),
  context: RunContext.optional(),
  labels: Labels.optional(),
  onBusy: RunInput.shape.onBusy,
});
export type ChatSettings = z.infer<typeof ChatSettings>;

export const ConversationTokenRequest = z.strictObject({
  userId: Label,
  ...ChatSettings.shape,
  ...TokenRequest.shape,
});
export type ConversationTokenRequest = z.infer<typeof ConversationTokenRequest>;

export const ConversationToken = z.strictObject({ token: z.string(), expiresAt: z.number() });
export type ConversationToken = z.infer<typeof ConversationToken>;

/** With a key, these stand in for what a token would fix. */
export const ConversationQuery = z.strictObject({
  userId: Label.optional().describe("The key's user, if absent."),
  agentId: Id.optional(),
});
export type ConversationQuery = z.infer<typeof ConversationQuery>;

export const TranscriptQuery = ConversationQuery.extend({
  after: z
    .string()
    .regex(/^[\w-]{1,128}\.\d{1,9}$/, "give the `next` of a page")
    .optional(),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).optional(),
});
export type TranscriptQuery = z.infer<typeof TranscriptQuery>;

export const Cancelled = z.strictObject({ runIds: z.array(z.string()) });
export type Cancelled = z.infer<typeof Cancelled>;

const Text = z.strictObject({
  type: z.literal("text"),
  text: z.string(),
  state: z.enum(["streaming", "done"]),
  providerMetadata: z.strictObject({
    surety: z.strictObject({
      id: z.string(),
      kind: z.enum(["text", "question", "withdrawn", "ended"]),
      reason: z.string().optional(),
    }),
  }),
});

const Call = z.strictObject({
  type: z.templateLiteral(["tool-", z.string()]),
  toolCallId: z.string(),
  input: z.unknown(),
  providerExecuted: z.literal(true),
});

const Tool = z.union([
  Call.extend({ state: z.literal("input-available") }),
  Call.extend({ state: z.literal("approval-requested"), approval: z.strictObject({ id: z.string() }) }),
  Call.extend({ state: z.literal("output-available"), output: z.unknown() }),
  Call.extend({ state: z.literal("output-error"), errorText: z.string() }),
  Call.extend({
    state: z.literal("output-denied"),
    approval: z.strictObject({ id: z.string(), approved: z.literal(false) }),
  }),
]);

const data = <Name extends string, Data extends z.ZodType>(name: Name, schema: Data) =>
  z.strictObject({ type: z.literal(`data-${name}`), id: z.string(), data: schema });

const OperatorsApproval = z.strictObject({
  tool: z.string(),
  status: z.enum(["waiting", "approved", "denied", "expired", "withdrawn"]),
});

/** In the shape of the AI SDK's `UIMessage`, so that a chat can start from it. */
export const TranscriptMessage = z.strictObject({
  id: z.string(),
  role: z.enum(["user", "assistant"]),
  metadata: z
    .strictObject({
      runId: z.string(),
      userId: z.string().optional(),
      outcome: Outcome.optional(),
      stopReason: StopReason.optional(),
    })
    .optional(),
  parts: z.array(
    z.union([
      Text,
      Tool,
      data("approval", OperatorsApproval),
      data("progress", z.strictObject({ tool: z.string(), status: z.string() })),
      data("output", z.unknown()),
      data("file", ArtifactRef),
    ]),
  ),
});
export type TranscriptMessage = z.infer<typeof TranscriptMessage>;

export const Transcript = z.strictObject({
  messages: z.array(TranscriptMessage),
  next: z.string().optional().describe("Present when more follow: send it as `after`."),
});
export type Transcript = z.infer<typeof Transcript>;
