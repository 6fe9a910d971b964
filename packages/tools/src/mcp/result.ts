import type { CallToolResult } from "@modelcontextprotocol/client";
import { type Evidence, MediaType, type ToolContext, toolOutput } from "#contracts";

/** Text reaches the model. Pictures, sound and other bytes are kept as evidence. */
export function resultOf({ content, structuredContent, isError }: CallToolResult, context: ToolContext) {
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
  const text = parts.join("\n") || JSON.stringify(structuredContent ?? null);
  return toolOutput({
    text,
    status: isError ? "error" : "ok",
    value: structuredContent ?? text,
    ...(evidence.length > 0 && { evidence }),
  });
}
