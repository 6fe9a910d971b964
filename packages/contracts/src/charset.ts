const UTF_16_BY_BOM: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };
const UTF_8_BOM = "239,187,191";
/** Tab, line feed, form feed, carriage return and escape. */
const CONTROLS_IN_TEXT = [9, 10, 12, 13, 27];
/** Of valid characters over invalid ones, or the reverse. Counting on through a large file would block the process. */
const DECISIVE_LEAD = 1_000;

/**
 * The encoding to read a text in: by its BOM, else its media type, else UTF-8 if it is mostly that. The rest
 * is taken for Windows-1252, in which every byte is a character.
 */
export function charsetOf(bytes: Uint8Array, mediaType = ""): string {
  if (bytes.subarray(0, 3).join() === UTF_8_BOM) return "utf-8";
  return utf16Of(bytes) ?? declaredIn(mediaType) ?? (isMostlyUtf8(bytes) ? "utf-8" : "windows-1252");
}

/** Whether a file that nobody has labelled is text. */
export function isPlainText(bytes: Uint8Array): boolean {
  const utf16 = utf16Of(bytes);
  if (utf16) return !new TextDecoder(utf16).decode(bytes).includes("\0");
  if (bytes.includes(0)) return false;
  return isUtf8(bytes) || bytes.every((byte) => byte >= 32 || CONTROLS_IN_TEXT.includes(byte));
}

function utf16Of(bytes: Uint8Array): string | undefined {
  return UTF_16_BY_BOM[bytes.subarray(0, 2).join()];
}

function declaredIn(mediaType: string): string | undefined {
  const label = /;\s*charset="?([\w.:-]+)/i.exec(mediaType)?.[1];
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** A log may be cut within a character or hold a stray byte, while legacy text is valid UTF-8 only by chance. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return true;
  let lead = 0;
  for (const [char] of new TextDecoder().decode(bytes).matchAll(/\P{ASCII}/gu)) {
    lead += char === "\uFFFD" ? -1 : 1;
    if (Math.abs(lead) === DECISIVE_LEAD) break;
  }
  return lead >= 0;
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
