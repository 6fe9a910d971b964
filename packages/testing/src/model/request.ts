import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import { describeIssues } from "#base";

export type Api = "chat" | "responses" | "messages";

/** A message of any API, in one shape. */
export type ScriptedMessage = {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
  calls: { id: string; name: string; arguments: string }[];
  /** The call that a tool message answers. */
  answers?: string;
};

export type ScriptedRequest = {
  api: Api;
  /** The path with its query. */
  path: string;
  headers: IncomingHttpHeaders;
  /** The body exactly as it arrived. */
  body: string;
  json: Record<string, unknown>;
  model: string;
  stream: boolean;
  messages: ScriptedMessage[];
  /** How many replies of the model the history holds: 0 in a run's first request. */
  step: number;
  system: string;
  /** The text of all user messages. */
  user: string;
  /** The text of the last message, whoever it is from. */
  last: string;
  /** The results of the calls in the model's latest reply. */
  results: string[];
  /** The names of the tools on offer. */
  tools: string[];
};

const Content = z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish();
const Role = z.enum(["system", "developer", "user", "assistant", "tool"]);
const Called = z.object({ name: z.string(), arguments: z.string() });

const ChatMessage = z.object({
  role: Role,
  content: Content,
  tool_calls: z.array(z.object({ id: z.string(), function: Called })).nullish(),
  tool_call_id: z.string().optional(),
});

const InputItem = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message").optional(), role: Role, content: Content }),
  z.object({ type: z.literal("function_call"), call_id: z.string(), ...Called.shape }),
  z.object({ type: z.literal("function_call_output"), call_id: z.string(), output: Content }),
  z.object({ type: z.literal("reasoning") }),
]);

const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string().regex(/\S/, "a text block must not be blank") }),
  z.object({
    type: z.literal("tool_use"),
    id: z.string().regex(/^[\w-]+$/),
    name: z.string(),
    input: z.looseObject({}),
  }),
  z.object({ type: z.literal("tool_result"), tool_use_id: z.string(), content: Content }),
  z.object({ type: z.literal("thinking"), signature: z.string().min(1) }),
  z.object({ type: z.enum(["image", "document", "redacted_thinking"]) }),
]);
const Turn = z.object({
  role: z.enum(["user", "assistant"]),
  content: z.union([
    z.array(Block).min(1),
    z.string().transform((text) => [{ type: "text" as const, text }]),
  ]),
});

const Named = z.object({ name: z.string() });
const common = { model: z.string(), stream: z.boolean().default(false) };

const BODIES = {
  chat: z
    .object({
      ...common,
      messages: z.array(ChatMessage),
      tools: z.array(z.object({ function: Named })).default([]),
    })
    .transform((body) => ({
      ...body,
      messages: body.messages.map(fromChat),
      tools: body.tools.map((tool) => tool.function.name),
    })),
  responses: z
    .object({
      ...common,
      instructions: z.string().nullish(),
      input: z.union([
        z.array(InputItem),
        z.string().transform((content) => [{ role: "user" as const, content }]),
      ]),
      tools: z.array(Named).default([]),
    })
    .transform(({ instructions, input, tools, ...body }) => ({
      ...body,
      messages: fromItems(instructions ? [{ role: "system", content: instructions }, ...input] : input),
      tools: tools.map((tool) => tool.name),
    })),
  messages: z
    .object({
      ...common,
      max_tokens: z.int().positive(),
      system: Content,
      messages: z.array(Turn),
      tools: z.array(Named).default([]),
    })
    .transform(({ model, stream, system, messages, tools }) => ({
      model,
      stream,
      messages: [
        ...(system ? [fromChat({ role: "system", content: system })] : []),
        ...messages.flatMap(fromTurn),
      ],
      tools: tools.map((tool) => tool.name),
    })),
};

/** Throws when the body is no request of that API. */
export function readRequest(
  arrived: Pick<ScriptedRequest, "api" | "path" | "headers" | "body">,
): ScriptedRequest {
  const json = JSON.parse(arrived.body) as Record<string, unknown>;
  const parsed = BODIES[arrived.api].safeParse(json);
  if (!parsed.success) throw new Error(describeIssues(parsed.error.issues));

  const { messages } = parsed.data;
  const textsOf = (role: ScriptedMessage["role"], among = messages) =>
    among.filter((message) => message.role === role).map((message) => message.text);
  const latestReply = messages.findLastIndex((message) => message.role === "assistant");
  return {
    ...arrived,
    ...parsed.data,
    json,
    step: textsOf("assistant").length,
    system: textsOf("system").join("\n\n"),
    user: textsOf("user").join("\n\n"),
    last: messages.at(-1)?.text ?? "",
    results: textsOf("tool", messages.slice(latestReply + 1)),
  };
}

function fromChat({ role, content, tool_calls, tool_call_id }: z.infer<typeof ChatMessage>): ScriptedMessage {
  return {
    role: role === "developer" ? "system" : role,
    text:
      typeof content === "string" ? content : (content ?? []).flatMap((part) => part.text ?? []).join("\n\n"),
    calls: (tool_calls ?? []).map((call) => ({ id: call.id, ...call.function })),
    answers: tool_call_id,
  };
}

/** In the order of its blocks, so that a result which comes after text is seen to be late. */
function fromTurn({ role, content }: z.infer<typeof Turn>): ScriptedMessage[] {
  const messages: ScriptedMessage[] = [];
  for (const block of content) {
    if (block.type === "tool_result") {
      messages.push(fromChat({ role: "tool", content: block.content, tool_call_id: block.tool_use_id }));
      continue;
    }
    const message = messages.at(-1)?.role === role ? (messages.pop() as ScriptedMessage) : fromChat({ role });
    if (block.type === "text") message.text += (message.text && "\n\n") + block.text;
    if (block.type === "tool_use")
      message.calls.push({ id: block.id, name: block.name, arguments: JSON.stringify(block.input) });
    messages.push(message);
  }
  return messages;
}

function fromItems(items: z.infer<typeof InputItem>[]): ScriptedMessage[] {
  const messages: ScriptedMessage[] = [];
  for (const item of items) {
    if (item.type === "function_call") {
      if (messages.at(-1)?.role !== "assistant") messages.push(fromChat({ role: "assistant" }));
      messages.at(-1)?.calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
    } else if (item.type === "function_call_output") {
      messages.push(fromChat({ role: "tool", content: item.output, tool_call_id: item.call_id }));
    } else if (item.type !== "reasoning") messages.push(fromChat(item));
  }
  return messages;
}
