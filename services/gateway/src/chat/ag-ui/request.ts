import { z } from "zod";
import { parseUserData } from "#base";
import { Label } from "#contracts";
import type { Said } from "../commands.ts";
import { type Received, textIn } from "../receive.ts";

const Resumed = z.object({
  interruptId: Label,
  status: z.enum(["resolved", "cancelled"]),
  payload: z.unknown().optional(),
});

/** What `HttpAgent` sends. Its `tools`, `context` and `forwardedProps` are ignored. */
export const AgUiRequest = z.object({
  threadId: Label.describe("The conversation."),
  runId: z.string().describe("Only repeated in the reply."),
  messages: z
    .array(z.looseObject({ id: z.string(), role: z.string() }))
    .describe("Only the last is read, if it is the user's."),
  state: z.unknown().optional(),
  resume: z.array(Resumed).max(100).optional(),
});
export type AgUiRequest = z.infer<typeof AgUiRequest>;

/** A question's interrupt has this before its id, since an entry of `resume` doesn't say what it answers. */
export const QUESTION = "question:";

const UserMessage = z.object({
  id: Label,
  content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]),
});
export const ApprovalPayload = z.object({ approved: z.boolean(), reason: z.string().max(10_000).optional() });
export const AnswerPayload = z.object({ answer: z.string() });

const DECLINED = "(The user chose not to answer.)";

export function readAgUiRequest({ messages, resume = [] }: AgUiRequest): Received {
  const last = messages.at(-1);
  const said = last?.role === "user" ? [saidIn(last)] : [];
  const received: Received = { decisions: [], messages: [] };
  for (const { interruptId: id, status, payload } of resume) {
    if (!id.startsWith(QUESTION)) {
      const { approved, reason } =
        status === "cancelled" ? { approved: false } : parseUserData(ApprovalPayload, payload, "payload");
      received.decisions.push({ approvalId: id, decision: approved ? "approve" : "deny", reason });
    } else if (status === "resolved" && payload !== undefined) {
      const text =
        typeof payload === "string" ? payload : parseUserData(AnswerPayload, payload, "payload").answer;
      received.messages.push(answerTo(id, textIn([{ type: "text", text }])));
    } else if (said.length === 0) received.messages.push(answerTo(id, DECLINED));
  }
  received.messages.push(...said);
  return received;
}

function answerTo(interruptId: string, text: string): Said {
  const questionId = interruptId.slice(QUESTION.length);
  return { id: `${questionId}.answer`, text, questionId };
}

function saidIn(message: unknown): Said {
  const { id, content } = parseUserData(UserMessage, message, "last message");
  return { id, text: textIn(typeof content === "string" ? [{ type: "text", text: content }] : content) };
}
