import { z } from "zod";
import { parseUserData } from "#base";
import { Label } from "#contracts";
import { type Received, textIn } from "../receive.ts";

/** What `DefaultChatTransport` sends. Whatever else a page puts beside it is ignored. */
export const ChatRequest = z.object({
  id: Label.describe("The conversation."),
  messages: z.array(z.unknown()).min(1).describe("Only the last is read, or the one that `messageId` names."),
  messageId: z.string().optional(),
});
export type ChatRequest = z.infer<typeof ChatRequest>;

const Part = z.object({
  type: z.string(),
  text: z.string().optional(),
  state: z.string().optional(),
  approval: z
    .object({ id: Label, approved: z.boolean().optional(), reason: z.string().max(10_000).optional() })
    .optional(),
  providerMetadata: z.object({ surety: z.object({ id: z.string() }).optional() }).optional(),
});

const Message = z.object({ id: Label, role: z.enum(["user", "assistant"]), parts: z.array(Part) });
const Named = z.object({ id: z.string(), role: z.literal("assistant") });

/** A user's message is said. An assistant's is continued: it brings decisions, and has the texts `known`. */
export function readChatRequest({
  messages,
  messageId,
}: ChatRequest): Received & { id: string; known: Set<string> } {
  const continued =
    messageId && messages.findLast((message) => Named.safeParse(message).data?.id === messageId);
  const { id, role, parts } = parseUserData(Message, continued || messages.at(-1), "last message");
  if (role === "user")
    return { id, messages: [{ id, text: textIn(parts) }], decisions: [], known: new Set() };

  const decisions = parts.flatMap(({ state, approval }): Received["decisions"] =>
    state === "approval-responded" && approval
      ? [
          {
            approvalId: approval.id,
            decision: approval.approved ? "approve" : "deny",
            reason: approval.reason,
          },
        ]
      : [],
  );
  const known = parts.flatMap(
    ({ state, providerMetadata }) => (state === "done" && providerMetadata?.surety?.id) || [],
  );
  return { id, messages: [], decisions, known: new Set(known) };
}
