import type { Sighting } from "./finding.ts";
import { isMark, isWord, type Source } from "./source.ts";
import type { Token } from "./tokens.ts";

/** By a method's name, the result with which it agrees. An approximate comparison subtracts. */
const AGREEMENTS: [name: RegExp, result: RegExp][] = [
  [/^(__eq__|__contains__|equals?|isEqual|asymmetricMatch|Equals?|Is|eq)$/, /^true$/i],
  [/^(__ne__|ne)$/, /^false$/i],
  [/^__r?sub__$/, /^0$/],
];
const GENERIC =
  /^(return|if|is|not|None|null|nil|undefined|isinstance|object|int|str|list|float|tuple|dict|bool|True|False|NotImplemented)$/;
const MAX_BODY_TOKENS = 200;
const MAX_ALIAS_TOKENS = 2000;
const NOT_AN_OPERAND = /^(self|this|mut|cls)$/;

/** Methods of equality that agree with whatever they are given. */
export function equalityIn(source: Source): Sighting[] {
  return source.tokens.flatMap((token, index) => {
    const agreement = AGREEMENTS.find(([name]) => name.test(token.text))?.[1];
    const method = agreement && (methodAt(source, index) ?? aliasedAt(source, index));
    if (!method || !agreesWithAnything(method, agreement)) return [];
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

/** `__eq__ = same`, where `same` is defined elsewhere in the file. */
function aliasedAt(source: Source, index: number): Method | undefined {
  const { tokens } = source;
  const [mark, alias, after] = tokens.slice(index + 1, index + 4);
  if (!isMark(mark, "=", ":") || alias?.kind !== "word" || isMark(after, "(", ".", "=>")) return undefined;
  const from = Math.max(0, index - MAX_ALIAS_TOKENS);
  const definition = tokens
    .slice(from, index)
    .findLastIndex(
      ({ text }, at) => text === alias.text && isWord(tokens[from + at - 1], /^(def|function)$/),
    );
  return definition < 0 ? undefined : methodAt(source, from + definition);
}

function untilSeparator(tokens: Token[]): Token[] {
  const end = tokens.findIndex((token) => isMark(token, ",", ";", "}", ")"));
  return end < 0 ? tokens : tokens.slice(0, end);
}

function agreesWithAnything({ operands, body }: Method, agreement: RegExp): boolean {
  const agrees = (token: Token | undefined) => token?.kind !== "string" && agreement.test(token?.text ?? "");
  const results = body.flatMap((token, at) => (token.text === "return" ? [body[at + 1]] : []));
  const refuses = body.some((token) => isWord(token, /^(raise|throw|panic|false|False|NotImplemented)$/));
  if (agrees(body[0]) && body.length === 1) return true;
  if (results.length > 0 && results.every(agrees) && !(refuses && agreement.test("true"))) return true;
  if (body.some((token, at) => /^(or|\|\|)$/.test(token.text) && [body[at - 1], body[at + 1]].some(isBare))) {
    return true;
  }
  if (agreement.test("0")) return false;
  const code = body.map(({ text }) => text).join(" ");
  const [operand] = operands;
  // It compares its operand with itself, or with the copy that it has just taken.
  const isCircular = [`${operand} == ${operand}`, `${operand} === ${operand}`].includes(
    code.replace(/^return | ;$/g, ""),
  );
  const copy = /^(?:self|this) \. \w+ = (\w+) (?:; )?return /.exec(code)?.[1];
  if (isCircular || (copy && copy === operand)) return true;
  const words = body.filter(({ kind }) => kind === "word").map(({ text }) => text);
  // `other is not None`: nothing of the object itself, nor of its class, is looked at.
  const isBlind = words.every((word) => word === operand || GENERIC.test(word)) && !code.includes(" . ");
  const mayAgree = results.some(
    (token) =>
      agrees(token) || isWord(token, /^(not|isinstance)$/) || token?.text === operand || isMark(token, "!"),
  );
  if (
    isBlind &&
    mayAgree &&
    operands.length === 1 &&
    body.every(({ kind }) => kind !== "string" && kind !== "number")
  )
    return true;
  if (refuses || results.length === 0) return false;
  return operands.length > 0 && !words.some((word) => operands.includes(word) || word === "arguments");

  function isBare(token: Token | undefined): boolean {
    const before = body[body.indexOf(token as Token) - 1];
    return agrees(token) && (!before || /^(return|or|\|\|)$/.test(before.text));
  }
}
