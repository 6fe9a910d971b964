import { isUtf8 } from "node:buffer";
import { SuretyError } from "#base";

/** `latin1` stands for every legacy encoding: it maps each byte to a character, so none is lost. */
type Encoding = "utf8" | "utf16le" | "utf16be" | "latin1";

/** `text` has the file's own line endings, and no BOM. */
export type TextFile = { text: string; encoding: Encoding; bom: boolean };

const BOM = "\uFEFF";

/** Undefined for a binary file. */
export function decode(bytes: Buffer): TextFile | undefined {
  const encoding = encodingOf(bytes);
  const text =
    encoding === "utf16be" ? Buffer.from(bytes).swap16().toString("utf16le") : bytes.toString(encoding);
  if (text.includes("\0")) return undefined;
  return { text: withoutBom(text), encoding, bom: text.startsWith(BOM) };
}

export function decodeOrRefuse(path: string, bytes: Buffer): TextFile {
  const file = decode(bytes);
  if (file) return file;
  throw new SuretyError(
    "bad_file",
    `${path} is a binary file of ${bytes.length} bytes; use a command on it.`,
  );
}

function encodingOf(bytes: Buffer): Encoding {
  const mark = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  if (mark === "fffe") return "utf16le";
  if (mark === "feff") return "utf16be";
  return isUtf8(bytes) ? "utf8" : "latin1";
}

export function encode({ text, encoding, bom }: TextFile): Buffer {
  if (encoding === "latin1" && /[\u0100-\uffff]/.test(text)) {
    throw new SuretyError("bad_file", "The file is not UTF-8 and can't hold the new text; convert it first.");
  }
  const whole = bom ? BOM + withoutBom(text) : text;
  return encoding === "utf16be" ? Buffer.from(whole, "utf16le").swap16() : Buffer.from(whole, encoding);
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

export function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}
