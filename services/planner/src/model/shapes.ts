import { z } from "zod";
import { FinishReason, type PromptMessage } from "#contracts";

/* What a middleware hook or a model must return. Its code is the user's, so this is a border. */

const Part = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("image"), mediaType: z.string(), base64: z.string() }),
  z.object({
    type: z.literal("file"),
    mediaType: z.string(),
    base64: z.string(),
    name: z.string(),
    tokens: z.number(),
  }),
]);

const Call = z.object({ name: z.string(), arguments: z.unknown(), providerId: z.string().optional() });

const Message = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), parts: z.array(Part) }),
  z.object({
    role: z.literal("assistant"),
    text: z.string(),
    calls: z.array(Call.extend({ callId: z.string() })),
  }),
  z.object({ role: z.literal("tool"), callId: z.string(), text: z.string() }),
]);

const Schema = z.record(z.string(), z.unknown());

export const PromptShape = z.object({
  system: z.string(),
  messages: z
    .array(Message)
    .refine(answersEveryCall, "keep or drop a reply together with all the results of its calls"),
  tools: z.array(z.object({ name: z.string(), description: z.string(), inputSchema: Schema })),
  output: Schema.optional(),
  maxOutputTokens: z.int().positive().optional(),
});

export const ReplyShape = z.looseObject({
  text: z.string(),
  calls: z.array(Call.extend({ malformed: z.string().optional() }).loose()),
  finish: FinishReason,
});

function answersEveryCall(messages: PromptMessage[]): boolean {
  const open = new Set<string>();
  for (const message of messages) {
    if (message.role === "tool" ? !open.delete(message.callId) : open.size > 0) return false;
    if (message.role === "assistant") for (const { callId } of message.calls) open.add(callId);
  }
  return open.size === 0;
}
