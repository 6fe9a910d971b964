import type { PromptPart } from "#contracts";

/** A user message's content: a plain string, which every server takes, unless it has an image or a file. */
export function userContent<Part>(
  parts: PromptPart[],
  as: { text(text: string): Part; image(dataUrl: string): Part; file(dataUrl: string, name: string): Part },
): string | Part[] {
  if (parts.every((part) => part.type === "text")) return parts.map((part) => part.text).join("\n\n");
  return parts.map((part) => {
    if (part.type === "text") return as.text(part.text);
    const url = `data:${part.mediaType};base64,${part.base64}`;
    return part.type === "image" ? as.image(url) : as.file(url, part.name);
  });
}
