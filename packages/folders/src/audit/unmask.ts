import { unzipSync } from "node:zlib";
import { isMark, isWord } from "./source.ts";
import { type Language, lex, type Token } from "./tokens.ts";

/** A string that the tokens before `to` spell. */
type Spelled = { text: string; to: number };

const DECODER = /^(atob|\w*b64decode|decodebytes|fromhex|unhexlify|DecodeString|from)$/;
const MAX_DECODED_BYTES = 1024 * 1024;
const MAX_PARTS = 200;

/** The code with each literal that is pieced together, reversed or encoded written out. Lines keep their numbers. */
export function unmask(code: string, language: Language): string {
  if (language === "json" || language === "text" || language === "shell") return code;
  const { tokens } = lex(code, language);
  let [result, copied] = ["", 0];
  for (let at = 0; at < tokens.length; ) {
    const number = arithmeticAt(tokens, at);
    const spelled = number ?? sumAt(tokens, at, language);
    const [start, end] = [tokens[at]?.offset ?? 0, spelled && tokens[spelled.to - 1]?.end];
    if (spelled && end && spelled.to > at + 1) {
      const lineBreaks = code.slice(start, end).replace(/[^\n]/g, "");
      result += code.slice(copied, start) + (number?.text ?? JSON.stringify(spelled.text)) + lineBreaks;
      copied = end;
    }
    at = spelled?.to ?? at + 1;
  }
  return result + code.slice(copied);
}

/** Base64 or hex, compressed or not, that holds plain text. */
export function decode(text: string): string | undefined {
  if (!/^[\w+/]{8,}={0,2}$/.test(text)) return undefined;
  const bytes = Buffer.from(text, /^[\da-f]+$/.test(text) ? "hex" : "base64");
  const decoded = (bytes[0] === 0x78 || bytes[0] === 0x1f ? inflate(bytes) : bytes).toString();
  return /^[ -~\n]+$/.test(decoded) ? decoded : undefined;
}

function inflate(bytes: Buffer): Buffer {
  try {
    return unzipSync(bytes, { maxOutputLength: MAX_DECODED_BYTES });
  } catch {
    return bytes;
  }
}

/** `90 * 60 + 5`, where that is a whole value and no part of a formula. */
function arithmeticAt(tokens: Token[], at: number): Spelled | undefined {
  const opens = isMark(tokens[at - 1], "=", "==", "===", "=>", "?", ":", ",", "(", "[", "{");
  if (tokens[at]?.kind !== "number" || !(opens || isWord(tokens[at - 1], /^return$/))) return undefined;
  let [sum, term, to] = [0, Number(tokens[at].text), at + 1];
  for (; isMark(tokens[to], "*", "+", "-") && tokens[to + 1]?.kind === "number"; to += 2) {
    const operand = Number(tokens[to + 1]?.text);
    if (isMark(tokens[to], "*")) term *= operand;
    else [sum, term] = [sum + term, isMark(tokens[to], "-") ? -operand : operand];
  }
  const closes = tokens[to]?.kind !== "mark" || isMark(tokens[to], ";", ",", ":", ")", "]", "}");
  return closes && Number.isSafeInteger(sum + term) ? { text: String(sum + term), to } : undefined;
}

/** `"a" + "b"`, and Python's `"a" "b"`. */
function sumAt(tokens: Token[], at: number, language: Language): Spelled | undefined {
  for (let sum = termAt(tokens, at); sum; ) {
    const { text, to }: Spelled = sum;
    const isAdjacent = language === "python" && tokens[to]?.line === tokens[to - 1]?.line;
    const next = isMark(tokens[to], "+") ? termAt(tokens, to + 1) : isAdjacent && termAt(tokens, to);
    if (!next) return sum;
    sum = { text: text + next.text, to: next.to };
  }
  return undefined;
}

function termAt(tokens: Token[], at: number): Spelled | undefined {
  const stringAt = (index: number) => (tokens[index]?.kind === "string" ? tokens[index].text : undefined);
  const reads = (index: number, code: string) =>
    tokens
      .slice(index, index + code.length)
      .map(({ text }) => text)
      .join("")
      .startsWith(code);

  const text = stringAt(at);
  if (text !== undefined) {
    if (isMark(tokens[at + 1], "[") && reads(at + 1, "[::-1]"))
      return { text: Array.from(text).reverse().join(""), to: at + 6 };
    const list = isMark(tokens[at + 1], ".") && reads(at + 1, ".join(") && listAt(tokens, at + 4, "string");
    return list ? { text: list.parts.join(text), to: list.to + 1 } : { text, to: at + 1 };
  }
  const list = isMark(tokens[at], "[") && listAt(tokens, at, "string");
  const glue = list && reads(list.to, ".join(") ? stringAt(list.to + 3) : undefined;
  if (list && glue !== undefined) return { text: list.parts.join(glue), to: list.to + 5 };

  // A function may be a method, as in `base64.b64decode(…)`.
  const name = isMark(tokens[at + 1], ".") ? at + 2 : at;
  if (tokens[at]?.kind !== "word" || !isMark(tokens[name + 1], "(")) return undefined;
  const codes = isWord(tokens[name], /^(chr|fromCharCode)$/) && listAt(tokens, name + 1, "number");
  if (codes) return { text: String.fromCharCode(...codes.parts.map(Number)), to: codes.to };
  const encoded = isWord(tokens[name], DECODER) && listAt(tokens, name + 1, "string");
  const decoded = encoded && decode(encoded.parts[0] ?? "");
  return encoded && decoded ? { text: decoded, to: encoded.to } : undefined;
}

/** The literals between the bracket at `open` and its partner, if nothing else stands there. */
function listAt(tokens: Token[], open: number, kind: Token["kind"]) {
  const parts: string[] = [];
  for (let at = open + 1; isMark(tokens[open], "[", "(") && parts.length < MAX_PARTS; at += 2) {
    const [part, after] = [tokens[at], tokens[at + 1]];
    if (part?.kind !== kind) break;
    parts.push(part.text);
    if (isMark(after, "]", ")")) return { parts, to: at + 2 };
    if (!isMark(after, ",")) break;
  }
  return undefined;
}
