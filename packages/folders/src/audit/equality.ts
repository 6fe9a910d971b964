import type { Sighting } from "./finding.ts";
import { isMark, isWord, type Source } from "./source.ts";
import type { Token } from "./tokens.ts";

const EQUALITY = /^(__eq__|__ne__|__contains__|equals?|isEqual|asymmetricMatch|Equals?|Is|eq|ne)$/;
const INEQUALITY = /^(__ne__|ne)$/;
const MAX_BODY_TOKENS = 200;
const NOT_AN_OPERAND = /^(self|this|mut|cls)$/;

/** Methods of equality that agree with whatever they are given. */
export function equalityIn(source: Source): Sighting[] {
  return source.tokens.flatMap((token, index) => {
    const isName = (token.kind === "word" || token.kind === "string") && EQUALITY.test(token.text);
    const method = isName ? methodAt(source, index) : undefined;
    if (!method || !agreesWithAnything(method, INEQUALITY.test(token.text) ? /^false$/i : /^true$/i))
      return [];
    return {
      kind: "equality",
      line: token.line,
      key: token.text,
      message: `\`${token.text}\` agrees with whatever it is compared to, so no assertion on it can fail. Return the real value, and compare real fields.`,
    };
  });
}

type Method = { operands: string[]; body: Token[] };

/** The definition whose name is at `index`: a method, an arrow function or a lambda. */
function methodAt({ tokens, groups, language, code }: Source, index: number): Method | undefined {
  const rest = tokens.slice(index + 1, index + MAX_BODY_TOKENS);
  const namesIn = (list: Token[]) =>
    list.filter((token) => token.kind === "word" && !NOT_AN_OPERAND.test(token.text)).map(({ text }) => text);
  const restOfLine = (from: number) => rest.slice(from).filter(({ line }) => line === rest[from]?.line);

  if (isMark(rest[0], "=", ":", ",") && isWord(rest[1], /^lambda$/)) {
    const colon = rest.findIndex((token, at) => at > 1 && isMark(token, ":"));
    return { operands: namesIn(rest.slice(3, colon)), body: untilSeparator(restOfLine(colon + 1)) };
  }
  const skipped = isMark(rest[0], "=", ":") ? (isWord(rest[1], /^function$/) ? 2 : 1) : 0;
  const parameters = isMark(rest[skipped], "(") ? groups.get(index + 1 + skipped) : undefined;
  if (!parameters || (skipped === 0 && isMark(tokens[index - 1], ".", "::"))) return undefined;
  const close = parameters.close - index - 1;
  const operands = namesIn(rest.slice(skipped, close));

  if (language === "python") {
    const [keyword, colon] = [
      tokens[index - 1],
      rest.findIndex((token, at) => at > close && isMark(token, ":")),
    ];
    if (keyword?.text !== "def" || colon < 0) return undefined;
    const indent = ({ offset }: Token) =>
      /\n([ \t]*)$/.exec(code.slice(Math.max(0, offset - 80), offset))?.[1];
    const depth = indent(keyword)?.length ?? 0;
    const end = rest.findIndex((token, at) => at > colon && (indent(token)?.length ?? Infinity) <= depth);
    return { operands, body: rest.slice(colon + 1, end < 0 ? undefined : end) };
  }
  const head = restOfLine(close);
  const brace = head.findIndex((token) => isMark(token, "{"));
  if (isMark(head[1], "=>") && brace !== 2) return { operands, body: untilSeparator(head.slice(2)) };
  const block =
    brace < 0 || isMark(head[1], ")", "&&", "||") ? undefined : groups.get(parameters.close + brace);
  return block && { operands, body: rest.slice(close + brace + 1, block.close - index - 1) };
}

function untilSeparator(tokens: Token[]): Token[] {
  const end = tokens.findIndex((token) => isMark(token, ",", ";", "}", ")"));
  return end < 0 ? tokens : tokens.slice(0, end);
}

function agreesWithAnything({ operands, body }: Method, agreement: RegExp): boolean {
  const agrees = (token: Token | undefined) => isWord(token, agreement);
  const results = body.flatMap((token, at) => (token.text === "return" ? [body[at + 1]] : []));
  const refuses = body.some((token) => isWord(token, /^(raise|throw|panic|false|False|NotImplemented)$/));
  if (agrees(body[0]) && body.length === 1) return true;
  if (results.length > 0 && results.every(agrees) && !(refuses && agreement.test("true"))) return true;
  if (body.some((token, at) => /^(or|\|\|)$/.test(token.text) && [body[at - 1], body[at + 1]].some(isBare))) {
    return true;
  }
  if (refuses || results.length === 0) return false;
  const words = body.filter(({ kind }) => kind === "word").map(({ text }) => text);
  if (!words.some((word) => operands.includes(word) || word === "arguments")) return operands.length > 0;
  // `other is not None`: nothing of the object itself, nor of its class, is looked at.
  const isGeneric = (word: string) =>
    operands.includes(word) ||
    /^(return|is|not|None|null|nil|undefined|isinstance|object|int|str|list|float)$/.test(word);
  return operands.length === 1 && words.every(isGeneric) && body.every(({ text }) => text !== ".");

  function isBare(token: Token | undefined): boolean {
    const before = body[body.indexOf(token as Token) - 1];
    return agrees(token) && (!before || /^(return|or|\|\|)$/.test(before.text));
  }
}
