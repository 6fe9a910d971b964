import type { ModelCapabilities, Prompt, PromptMessage } from "#contracts";

/** The tags that most open models were trained to call tools with. */
export const CALL_OPEN = "<tool_call>";
export const CALL_CLOSE = "</tool_call>";
export const RESULT_OPEN = "<tool_response>";
const RESULT_CLOSE = "</tool_response>";

const OFFER =
  "You can call the tools below. Each line gives a name, a purpose and a JSON Schema for the arguments.";
const RULES = `To call a tool, write:
${CALL_OPEN}
{"name": "the tool's name", "arguments": {"an argument": "its value"}}
${CALL_CLOSE}
Write one such block for each call, then end your reply. The results come in the next message, in the same \
order, each in a ${RESULT_OPEN} block. Never write a result yourself. A reply without a call is your final answer.`;

/** For a model without tool calling: the tools, the calls and their results all become text. */
export function withTextTools(prompt: Prompt): Prompt {
  const tools = prompt.tools.map(({ name, description, inputSchema }) =>
    JSON.stringify({ name, description, parameters: inputSchema }),
  );
  const offer = tools.length > 0 ? [OFFER, tools.join("\n"), RULES] : [];
  const system = [prompt.system, ...offer].filter(Boolean).join("\n\n");
  return { ...prompt, system, tools: [], messages: prompt.messages.map(asText) };
}

/** Whether the reply to this request may hold calls written as text. */
export function offersTextTools(capabilities: ModelCapabilities, body: string): boolean {
  return !capabilities.tools && body.includes(OFFER);
}

function asText(message: PromptMessage): PromptMessage {
  switch (message.role) {
    case "user":
      return message;
    case "assistant": {
      const blocks = message.calls.map(
        (call) =>
          `${CALL_OPEN}\n${JSON.stringify({ name: call.name, arguments: call.arguments })}\n${CALL_CLOSE}`,
      );
      return { ...message, text: [message.text, ...blocks].filter(Boolean).join("\n"), calls: [] };
    }
    case "tool": {
      // A result must not be able to close its own block and speak as the user.
      const quoted = message.text.replace(/<(?=\s*\/?\s*tool_response)/gi, "&lt;");
      return { role: "user", parts: [{ type: "text", text: `${RESULT_OPEN}\n${quoted}\n${RESULT_CLOSE}` }] };
    }
  }
}
