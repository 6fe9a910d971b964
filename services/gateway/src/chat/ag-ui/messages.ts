import type { ActivityMessage, Message } from "@ag-ui/core";
import { type ChatMessage, type ChatPart, isOpenCall, type ToolPart, wordsOf } from "#state";
import { metadataOf, operatorsApprovalOf } from "../wording.ts";

export function agUiMessagesOf({ id, role, parts }: ChatMessage): Message[] {
  if (role === "assistant") return parts.flatMap(messagesOfPart);
  const content = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
  return [{ id, role, content }];
}

/** Each part is a message of its own. A typed answer becomes one, as JSON, once it stands. */
export function messagesOfPart(part: ChatPart): Message[] {
  const { id } = part;
  if (part.type === "tool") return messagesOfCall(part);
  if (part.type === "file") return [activity(id, "file", part.artifact)];
  if (part.type !== "output")
    return [{ id, role: "assistant", content: wordsOf(part), metadata: metadataOf(part) }];
  return part.state === "done" ? [{ id, role: "assistant", content: JSON.stringify(part.value) }] : [];
}

export const resultIdOf = ({ id }: ToolPart) => `${id}.result`;

function messagesOfCall(part: ToolPart): Message[] {
  const { id, tool: name, input = {}, status, output: content = status } = part;
  const approval = operatorsApprovalOf(part);
  const call = { id, type: "function", function: { name, arguments: JSON.stringify(input) } } as const;
  const messages: Message[] = [{ id, role: "assistant", toolCalls: [call] }];
  if (approval) messages.push(activity(`${id}.approval`, "approval", approval));
  if (!isOpenCall(part)) messages.push({ id: resultIdOf(part), role: "tool", toolCallId: id, content });
  return messages;
}

function activity(id: string, activityType: string, content: object): ActivityMessage {
  return { id, role: "activity", activityType, content };
}
