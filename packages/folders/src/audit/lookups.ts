import { definitionsIn, type Group, isMark, isWord, literalsIn, type Source } from "./source.ts";

/**
 * A place where code gives a fixed result for a fixed input. Lookups with one `table` belong together:
 * the rows between two brackets, or the branches of one function.
 */
export type Lookup = {
  form: "branch" | "row" | "item" | "constant";
  table: string;
  line: number;
  input: string[];
  /** Empty if the result is computed. */
  answer: string[];
};

/** Nested brackets would otherwise be read once for each level. */
const MAX_DEPTH = 6;
const MAX_STATEMENT_TOKENS = 60;
const MAX_TOKENS_APART = 8;
const COMPARING_CALL =
  /^(includes|has|startsWith|endsWith|startswith|endswith|starts_with|ends_with|[cC]ontains|HasPrefix|HasSuffix|(deep|Deep|is|isDeep|isDeepStrict|array_)?[eE]qual(s|Fold)?|eq|isclose|matches|match|fullmatch|[rR]eplace(All)?)$/;
const RESULT_OPENER = /^(return|then|echo|printf)$/;
const RESULT_WORD =
  /^(return|yield|then|echo|printf|print|new|Ok|Some|Err|String|from|to_string|to_owned|into|vec|int|string|float64|list|iter|Promise|resolve|exit|break|result|out|res|-n)$/;

export function lookupsIn(source: Source): Lookup[] {
  const isData = source.language === "json" || source.language === "text";
  return [...rowsIn(source), ...zippedIn(source), ...(isData ? linesIn(source) : branchesIn(source))];
}

function textsIn(source: Source, from: number, to: number): string[] {
  return literalsIn(source, from, to).map(({ text }) => text);
}

/** Where the parts between a group's own `marks` start and end. */
function split({ tokens, groups }: Source, from: number, to: number, ...marks: string[]): [number, number][] {
  const parts: [number, number][] = [];
  let start = from;
  for (let index = from; index <= to; index++) {
    if (index === to || isMark(tokens[index], ...marks)) {
      if (index > start) parts.push([start, index]);
      start = index + 1;
    } else if (groups.get(index)?.open === index) {
      index = Math.min(groups.get(index)?.close ?? index, to - 1);
    }
  }
  return parts;
}

/** `key: value`, `[input, answer]`, `{ input, answer }`, `table.set(key, value)` and `table[key] = value`. */
function* rowsIn(source: Source): Generator<Lookup> {
  const { tokens, groups } = source;
  const depths = new Map<Group | undefined, number>();
  const inward = [...groups].filter(([index, group]) => index === group.open).reverse();
  for (const [open, group] of inward) {
    const depth = depths.get(group) ?? 0;
    depths.set(group.parent, Math.max(depths.get(group.parent) ?? 0, depth + 1));
    if (depth > MAX_DEPTH) continue;
    const row = (table: string, from: number, middle: number, to: number): Lookup => ({
      form: "row",
      table,
      line: tokens[from]?.line ?? 1,
      input: textsIn(source, from, middle),
      answer: textsIn(source, middle, to),
    });
    const parts = split(source, open + 1, group.close, ",");
    const isStored = /^(set|insert|put)$/.test(group.callee ?? "");
    const isNested = isMark(tokens[open - 1], ",", "[", "{", "(") && !group.parent?.callee;
    const isRow = isStored || (!group.callee && isNested);
    const last = parts.at(-1);
    if (isRow && last && parts.length > 1) {
      yield row(
        isStored ? `${tokens[open - 3]?.text}` : `rows ${group.parent?.open}`,
        open,
        last[0],
        last[1],
      );
    }
    if (tokens[open]?.text === "[" && isMark(tokens[group.close + 1], "=")) {
      const end = endOfStatement(source, group.close + 2);
      yield row(`${tokens[open - 1]?.text}`, open, group.close, end);
    }
    for (const [from, to] of group.callee && group.callee !== "dict" ? [] : parts) {
      const [key, value, ...more] = split(source, from, to, ":", "=");
      if (!value || more.length > 0 || !key) {
        const isItem = to - from === 1 || groups.get(from)?.close === to - 1;
        if (isItem && !isRow) yield { ...row(`${open}`, from, to, to), form: "item" };
        continue;
      }
      const entry = row(`keys ${open}`, from, value[0], to);
      const name = key[1] - key[0] === 1 ? tokens[from] : undefined;
      yield name?.kind === "word" && entry.input.length === 0 ? { ...entry, input: [name.text] } : entry;
    }
  }
}

/** Two lists of one length, side by side: `zip(inputs, answers)`, or `answers[inputs.indexOf(x)]`. */
function* zippedIn(source: Source): Generator<Lookup> {
  const { tokens, groups } = source;
  let previous: { close: number; parts: [number, number][] } | undefined;
  for (const [open, { close, parent, open: first }] of groups) {
    const isList = open === first && tokens[open]?.text === "[" && isMark(tokens[open - 1], "=", "(", ",");
    if (!isList || (parent && parent.callee !== "zip" && tokens[parent.open]?.text !== "{")) continue;
    const parts = split(source, open + 1, close, ",");
    const isPair = previous?.parts.length === parts.length && open - previous.close < MAX_TOKENS_APART;
    for (const [row, input] of isPair && parts.length > 1 ? (previous?.parts.entries() ?? []) : []) {
      const answer = textsIn(source, ...(parts[row] ?? input));
      const line = tokens[input[0]]?.line ?? 1;
      yield { form: "row", table: `zip ${open}`, line, input: textsIn(source, ...input), answer };
    }
    previous = { close, parts };
  }
}

/** Each line of CSV, YAML or JSON Lines. */
function* linesIn({ literals }: Source): Generator<Lookup> {
  let texts: string[] = [];
  for (const [index, { text, line }] of literals.entries()) {
    texts.push(text);
    if (literals[index + 1]?.line === line) continue;
    yield { form: "row", table: "lines", line, input: texts.slice(0, -1), answer: [text] };
    texts = [];
  }
}

function* branchesIn(source: Source): Generator<Lookup> {
  const { tokens, literals } = source;
  const definitions = definitionsIn(source);
  let next = 0;
  for (let at = 0; at < literals.length; ) {
    const first = literals[at];
    if (!first) break;
    const start = tokens[first.token]?.offset ?? 0;
    while ((definitions[next]?.offset ?? Infinity) <= start) next++;
    const table = definitions[next - 1]?.name ?? "";
    const condition = conditionAt(source, first.token);
    if (condition) {
      const [from, to] = condition;
      const answer = resultOf(source, from, to);
      for (const [begin, end] of split(source, from, to, "||", "|")) {
        yield { form: "branch", table, line: first.line, input: textsIn(source, begin, end), answer };
      }
      at = Math.max(at + 1, source.literalsBefore[to] ?? literals.length);
      continue;
    }
    const head = source.code.slice(definitions[next - 1]?.offset ?? start, start);
    if (head.length < 200 && ONLY_RETURNS.test(head)) {
      const answer = textsIn(source, first.token, endOfStatement(source, outermost(source, first.token)[0]));
      if (isFixed(source, first.token))
        yield { form: "constant", table, line: first.line, input: [], answer };
    }
    at++;
  }
}

const ONLY_RETURNS = /^(?!.*\bswitch\b)[^\n]*\(\s*\w[^()]*\)[^\n()]*?(?:[{:]\s*(?:return )?|=> ?)[-[( ]*$/;

/** The tokens of the list or tuple that a literal is part of, or else its own. */
function outermost({ tokens, literals, literalsBefore }: Source, index: number): [number, number] {
  let span: [number, number] = [index, index + 1];
  let group = literals[literalsBefore[index] ?? 0]?.group;
  for (let depth = 0; group && depth < MAX_DEPTH; depth++, group = group.parent) {
    const inside = tokens.slice(group.open + 1, Math.min(group.close, group.open + 12));
    const isValue = inside.every(
      (token, i) =>
        token.kind !== "word" || /^(true|false|null|none)$/i.test(token.text) || isMark(inside[i + 1], ":"),
    );
    const isCall = group.callee !== undefined && !/^(in|return|case|stringify|Some)$/.test(group.callee);
    if (!isValue || isCall || group.open === group.close) break;
    span = [group.callee === "stringify" ? group.open - 3 : group.open, group.close + 1];
  }
  return span;
}

/** The tokens of a value that is compared for equality, with those of the comparisons that are joined to it. */
function conditionAt(source: Source, index: number): [number, number] | undefined {
  const first = comparedAt(source, index);
  if (!first) return undefined;
  for (let to = first[1]; ; ) {
    const next = source.literals[source.literalsBefore[to] ?? Infinity];
    const between = next && next.token - to < 16 ? source.tokens.slice(to, next.token) : [];
    const isJoined = between.some(
      (token) => isMark(token, "&&", "||", "|") || isWord(token, /^(and|or|-a)$/),
    );
    const isCut = between.some((token) => isMark(token, "{", ":", ";") || isWord(token, /^(return|echo)$/));
    const end = next && isJoined && !isCut ? comparedAt(source, next.token)?.[1] : undefined;
    if (end === undefined || end <= to) return [first[0], to];
    to = end;
  }
}

function comparedAt(source: Source, index: number): [number, number] | undefined {
  const { tokens, language, groups } = source;
  const [from, to] = outermost(source, index);
  const before = tokens[from - (isMark(tokens[from - 1], "-", "!") ? 2 : 1)];
  const after = tokens[to];
  const group = source.literals[source.literalsBefore[index] ?? 0]?.group;
  // `n % 15 === 0` is a rule for all numbers.
  if (isMark(before, "%") || isMark(tokens[from - 3], "%")) return undefined;
  // `abs(x - 1.005) < 1e-9` is how floats are compared.
  if (group?.callee === "abs" && isMark(tokens[from - 1], "-") && isMark(tokens[to + 1], "<", "<="))
    return [from, to];
  const isCompared =
    isMark(before, "==", "===", "!=", "!==") ||
    isMark(after, "==", "===") ||
    isWord(before, /^(case|in|-eq|when)$/) ||
    (isWord(after, /^in$/) && language === "python") ||
    (isMark(after, ".") && isWord(tokens[to + 1], /^(includes|test|contains|equals)$/)) ||
    (isMark(before, "&") && isMark(tokens[from - 2], "==")) ||
    (isWord(before, /^vec$/) && isMark(tokens[from - 3], "==")) ||
    (language === "rust" && isMark(after, "=>", "|")) ||
    (language === "shell" && isMark(before, "=") && isMark(after, "]")) ||
    (language === "shell" && (isMark(after, "|") || (isMark(after, ")") && !groups.has(to))));
  if (isCompared) return isWord(tokens[from - 3], /^for$/) ? undefined : [from, to];
  const call = [group, group?.parent].find((outer) => COMPARING_CALL.test(outer?.callee ?? ""));
  return call && [from, Math.max(to, call.close)];
}

/** The literals that a branch yields, if it yields nothing else. */
function resultOf(source: Source, from: number, to: number): string[] {
  const { tokens, literals, literalsBefore } = source;
  // Python's `answer if x == input else …`
  const earlier = literals[(literalsBefore[from] ?? 0) - 1];
  const span = earlier && outermost(source, earlier.token);
  if (span && isWord(tokens[span[1]], /^if$/) && tokens[span[1]]?.line === earlier.line) {
    return textsIn(source, ...span);
  }
  const rest = tokens
    .slice(to, to + MAX_STATEMENT_TOKENS)
    .filter(({ line }) => line === tokens[to - 1]?.line);
  const opens = rest.findIndex((token) => isMark(token, "?", "=>", ":", "{") || isWord(token, RESULT_OPENER));
  const body = to + Math.max(opens, 0);
  const next = literals[literalsBefore[body] ?? Infinity];
  if (!next || next.token - body > 16 || !isFixed(source, next.token)) return [];
  const [start] = outermost(source, next.token);
  const between = tokens.slice(body, start);
  const opener = between.findLastIndex(
    (token) => isMark(token, "?", "=>", "=", ":") || token.text === "return",
  );
  const isResult = between
    .slice(Math.max(opener, 0))
    .every((t) => t.kind !== "word" || RESULT_WORD.test(t.text));
  const isNear = (tokens[start]?.line ?? 0) - (tokens[to - 1]?.line ?? 0) <= 2;
  return isResult && isNear ? textsIn(source, start, endOfStatement(source, start)) : [];
}

/** Whether a literal is a whole value, and no operand. */
function isFixed(source: Source, index: number): boolean {
  const [, to] = outermost(source, index);
  const after = source.tokens[to];
  if (after?.line !== source.tokens[to - 1]?.line) return true;
  if (isMark(after, ".")) return isWord(source.tokens[to + 1], RESULT_WORD);
  return isMark(after, ";", ",", ":", ")", "}") || isWord(after, /^(if|else)$/);
}

function endOfStatement({ tokens, groups }: Source, from: number): number {
  let index = from;
  for (let count = 0; count < MAX_STATEMENT_TOKENS; count++) {
    index = (groups.get(index)?.open === index ? (groups.get(index)?.close ?? index) : index) + 1;
    const token = tokens[index];
    if (token?.line !== tokens[index - 1]?.line || isMark(token, ";", ",", ":", ")", "}")) break;
  }
  return index;
}
