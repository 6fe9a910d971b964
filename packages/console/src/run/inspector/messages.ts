import { isRecord, parseJson, toJson } from "#base";

export type Message = { role: string; text: string };

/** A request's messages, in any of the providers' formats, which differ mostly in their names. None, for another. */
export function messagesIn(body: string): Message[] {
  const request = parseJson(body);
  if (!isRecord(request)) return [];
  const items = request.messages ?? request.input ?? request.prompt;
  if (!Array.isArray(items)) return [];
  const system = request.system ?? request.instructions;
  return [...(system ? [{ role: "system", content: system }] : []), ...items]
    .filter(isRecord)
    .map((item) => ({ role: String(item.role ?? item.type).replaceAll("_", " "), text: textOf(item) }));
}

function textOf(part: unknown): string {
  if (typeof part === "string") return part;
  if (Array.isArray(part)) return part.map(textOf).filter(Boolean).join("\n");
  if (!isRecord(part)) return "";
  const [name, args] = [part.name ?? part.toolName, part.arguments ?? part.input];
  if (typeof name === "string" && args !== undefined)
    return `${name} ${typeof args === "string" ? args : toJson(args)}`;
  const text = textOf([part.text, part.content, part.output, part.value, part.function, part.tool_calls]);
  return text || (typeof part.type === "string" ? `(${part.type})` : "");
}
