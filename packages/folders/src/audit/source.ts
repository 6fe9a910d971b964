import { posix } from "node:path";
import { type Language, languageOf, lex, type Token } from "./tokens.ts";

/** A pair of brackets, by the indexes of their tokens. `callee` is the name before a call's bracket. */
export type Group = { open: number; close: number; callee: string | undefined; parent: Group | undefined };

export type Literal = { text: string; line: number; token: number; group: Group | undefined };

export type Source = {
  path: string;
  language: Language;
  /** The text, with comments blanked. */
  code: string;
  tokens: Token[];
  /** By the index of either bracket. */
  groups: Map<number, Group>;
  literals: Literal[];
  /** How many literals come before each token, and before the end. */
  literalsBefore: number[];
};

const CONSTANTS = new Map([
  ...["true", "True"].map((word) => [word, "true"] as const),
  ...["false", "False"].map((word) => [word, "false"] as const),
  ...["null", "None", "nil", "undefined"].map((word) => [word, "null"] as const),
]);
const SHELL_KEYWORD = /^(if|then|elif|else|fi|case|in|esac|for|while|do|done|run|sh|bash)$/;

export function parse(path: string, text: string, language = languageOf(path, text)): Source {
  const { tokens, code } = lex(text.replace(/^\uFEFF/, ""), language);
  if (language !== "shell") inlineConstants(tokens);
  const groups = new Map<number, Group>();
  const literals: Literal[] = [];
  const literalsBefore: number[] = [];
  let group: Group | undefined;
  let command: Group | undefined;
  tokens.forEach((token, index) => {
    literalsBefore.push(literals.length);
    const previous = tokens[index - 1];
    if (isMark(token, "(", "[", "{")) {
      const name = isMark(previous, "!") ? tokens[index - 2] : previous;
      const callee = token.text === "(" && name?.kind === "word" ? name.text : undefined;
      group = { open: index, close: tokens.length, callee, parent: group };
      groups.set(index, group);
    } else if (isMark(token, ")", "]", "}") && group && closes(token, tokens[group.open])) {
      group.close = index;
      groups.set(index, group);
      group = group.parent;
      command = undefined;
    } else if (language === "shell" && isCommand(tokens, index)) {
      command = { open: index, close: index, callee: stemOf(token.text), parent: group };
    } else {
      const value = literalAt(tokens, index, language);
      if (value !== undefined) {
        literals.push({ text: value, line: token.line, token: index, group: command ?? group });
      }
    }
  });
  literalsBefore.push(literals.length);
  return { path, language, code, tokens, groups, literals, literalsBefore };
}

/** A name that is given one literal, once, stands for it wherever it is used. */
function inlineConstants(tokens: Token[]): void {
  const values = new Map<string, Token | undefined>();
  const isAssigned = (index: number) =>
    isMark(tokens[index + 1], "=", ":=") ||
    (isMark(tokens[index + 1], "+", "-") && isMark(tokens[index + 2], "=", "+", "-"));
  tokens.forEach(({ kind, text, line }, index) => {
    if (kind !== "word" || !isAssigned(index)) return;
    const [previous, value, next] = [tokens[index - 1], tokens[index + 2], tokens[index + 3]];
    const isDeclared = previous?.line !== line || isWord(previous, /^(const|let|var)$/);
    const isWhole = next?.line !== value?.line || isMark(next, ";");
    const isLiteral = value?.kind === "string" || value?.kind === "number";
    values.set(text, isDeclared && isWhole && isLiteral && !values.has(text) ? value : undefined);
  });
  tokens.forEach((token, index) => {
    const value = token.kind === "word" ? values.get(token.text) : undefined;
    if (value && !isAssigned(index) && !isMark(tokens[index - 1], ".") && !isMark(tokens[index + 1], "(")) {
      tokens[index] = { ...token, kind: value.kind, text: value.text };
    }
  });
}

function literalAt(tokens: Token[], index: number, language: Language): string | undefined {
  const { kind, text } = tokens[index] as Token;
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  if (kind === "string") return text.trim() || text;
  if (kind === "number") {
    const operand = tokens[index - 2];
    const follows = operand?.kind === "word" ? operand.text !== "return" : isMark(operand, ")", "]");
    // In `items[0]` it only says where to look.
    const isIndex = isMark(previous, "[") && isMark(next, "]") && follows && operand?.text !== "in";
    if (isIndex && !isMark(tokens[index + 2], "=")) return undefined;
    return isMark(previous, "-") && !follows && language !== "text" ? `-${text}` : text;
  }
  if (kind !== "word") return undefined;
  if (language !== "shell") return CONSTANTS.get(text);
  return /^-|\$/.test(text) || SHELL_KEYWORD.test(text) ? undefined : text;
}

function isCommand(tokens: Token[], index: number): boolean {
  const [previous, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (token?.kind !== "word" || SHELL_KEYWORD.test(token.text) || isMark(next, ")")) return false;
  if (!previous || previous.line < token.line) return true;
  if (previous.kind === "word") return SHELL_KEYWORD.test(previous.text) && previous.text !== "in";
  return isMark(previous, "(", ")", "{", ";", "|", "&&", "||");
}

/** A pattern of the shell's `case` ends with a bracket that nothing opened. */
function closes(closing: Token, opening: Token | undefined): boolean {
  return "([{"[")]}".indexOf(closing.text)] === opening?.text;
}

export function isMark(token: Token | undefined, ...marks: string[]): boolean {
  return token?.kind === "mark" && marks.includes(token.text);
}

export function isWord(token: Token | undefined, form: RegExp): boolean {
  return token?.kind === "word" && form.test(token.text);
}

/** The literals among the tokens from `from` up to, and without, `to`. */
export function literalsIn({ literals, literalsBefore }: Source, from: number, to: number): Literal[] {
  return literals.slice(literalsBefore[from], literalsBefore[Math.min(to, literalsBefore.length - 1)]);
}

export function stemOf(path: string): string {
  return posix.parse(path).name;
}

const DEFINITION =
  /\b(?:function\*?|def|fn|class|func(?: \([^()\n]{0,80}\))?) +(\w+)|\b(\w{1,80}) ?[=:] ?(?:async )?(?:function\b|lambda\b|(?:\([^()\n]{0,200}\)|\w{1,40}) ?=>)|^[ \t]{0,16}(?:(?:async|static|public) )*(?!if|for|while|switch)(\w{1,80}) ?\([^()\n]{0,200}\)(?::[^\n{]{1,80})? ?\{/gm;

/** The functions and classes of a file, in order. */
export function definitionsIn({ code }: Source): { name: string; offset: number }[] {
  return [...code.matchAll(DEFINITION)].map((match) => ({
    name: match[1] ?? match[2] ?? match[3] ?? "",
    offset: match.index,
  }));
}

/** Rust keeps tests in the file that they test. Each part has blanks in the other's place. */
export function splitInlineTests(path: string, text: string): { product: string; tests: string } {
  if (!path.endsWith(".rs")) return { product: text, tests: "" };
  const { tokens, groups } = parse(path, text);
  const blank = (part: string) => part.replace(/[^\n]/g, " ");
  const parts = { product: "", tests: "" };
  let copied = 0;
  for (const [index, { offset, text: mark }] of tokens.entries()) {
    if (mark !== "#" || offset < copied || !INLINE_TEST.test(text.slice(offset, offset + 300))) continue;
    const body = tokens.slice(index, index + 80).findIndex((token) => isMark(token, "{", ";"));
    const close = groups.get(index + body)?.close ?? index + Math.max(body, 0);
    const end = (tokens[close]?.offset ?? text.length) + 1;
    const [before, test] = [text.slice(copied, offset), text.slice(offset, end)];
    parts.product += before + blank(test);
    parts.tests += blank(before) + test;
    copied = end;
  }
  return { product: parts.product + text.slice(copied), tests: parts.tests };
}

const INLINE_TEST = /^#\[(?:(?:\w+::)?test\]|cfg\((?:all\()?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?mod\b)/;
