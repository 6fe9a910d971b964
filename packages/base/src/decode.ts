import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";

/** By its BOM, else its media type's charset, else as UTF-8. Node 20's own decoder gets Windows-1252 wrong. */
export function decodeText(bytes: Uint8Array, mediaType = ""): string {
  const charset = /charset="?([\w.:-]+)/i.exec(mediaType)?.[1] ?? "";
  return legacyHookDecode(bytes, normalizeEncoding(charset) ?? "utf-8");
}

/** By its BOM, else as UTF-8. Undefined where that would lose a character. */
export function decodeExactly(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Undefined for binary data. */
export function textIn(bytes: Uint8Array, mediaType?: string): string | undefined {
  const text = decodeText(bytes, mediaType);
  return text.includes("\0") ? undefined : text;
}

/** Whether decoding met bytes that it could not read, as in a legacy encoding that nobody named. */
export function isGarbled(text: string): boolean {
  return text.includes("\uFFFD");
}
