import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { parseJson } from "#base";
import { type Evidence, MediaType, type ToolContext, toolOutput } from "#contracts";

/** The official servers check a result after the tool has run, and report a bad one as they do bad arguments. */
export function refusesResult(message: string): boolean {
  return /Output validation error|Invalid tools\/call result/i.test(message);
}

/** They also pass on, as the tool's own error, a timeout or a broken connection further down. */
const INNER_FAILURE = /^MCP error -(32000|32001|32603)\b/;

/** Servers are told to repeat their structured content as text, and many say only a few words. */
function isSameJson(text: string, value: unknown): boolean {
  try {
    return isDeepStrictEqual(parseJson(text, String), value);
  } catch {
    return false;
  }
}

/** Text and structured content reach the model. Pictures, sound and other bytes are kept as evidence. */
export function resultOf(
  { content, structuredContent, isError }: CallToolResult,
  context: ToolContext,
  isEffect: boolean,
) {
  const evidence: Evidence[] = [];
  const keep = (base64: string, type: string | undefined) => {
    const mediaType = MediaType.safeParse(type).data ?? "application/octet-stream";
    const artifact = context.store(Buffer.from(base64, "base64"), { mediaType });
    const summary = `${artifact.mediaType}, ${artifact.bytes} bytes`;
    evidence.push({
      kind: "result",
      uri: `result:${context.callId}#${evidence.length + 1}`,
      summary,
      artifact,
    });
    return `[${summary}, kept as evidence]`;
  };
  const parts = content.map((block) => {
    switch (block.type) {
      case "text":
        return block.text;
      case "image":
      case "audio":
        return keep(block.data, block.mimeType);
      case "resource_link":
        return `[${block.name}: ${block.uri}]`;
      case "resource":
        return "text" in block.resource
          ? block.resource.text
          : keep(block.resource.blob, block.resource.mimeType);
    }
  });
  if (structuredContent !== undefined && !parts.some((part) => isSameJson(part, structuredContent)))
    parts.push(JSON.stringify(structuredContent));
  const text = parts.join("\n") || "null";
  const failure = isEffect && (refusesResult(text) || INNER_FAILURE.test(text)) ? "unknown" : "error";
  return toolOutput({
    text,
    status: isError ? failure : "ok",
    value: structuredContent ?? text,
    ...(evidence.length > 0 && { evidence }),
  });
}
