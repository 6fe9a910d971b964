export type Language = "js" | "python" | "go" | "rust" | "shell" | "json" | "text";

/** A string's `text` is its value, without quotes or escapes. */
export type Token = {
  kind: "word" | "string" | "number" | "mark";
  text: string;
  line: number;
  offset: number;
  end: number;
};

/** `code` is the text with its comments blanked, so offsets and lines are those of the file. */
export type Lexed = { tokens: Token[]; code: string };

const EXTENSIONS: [RegExp, Language][] = [
  [/\.([cm]?[jt]sx?|vue|svelte|java|kt|cs|swift|php|c|cc|cpp|h|snap)$/, "js"],
  [/\.(py|rb)$/, "python"],
  [/\.go$/, "go"],
  [/\.rs(#\w+)?$/, "rust"],
  [/\.(sh|bash|zsh|bats)$/, "shell"],
  [/\.(json[l5c]?|ndjson|toml)$/, "json"],
];

export function languageOf(path: string, text: string): Language {
  const named = EXTENSIONS.find(([extension]) => extension.test(path))?.[1];
  const interpreter = /^#!.{0,80}?(node|python|sh|bats)/.exec(text)?.[1];
  if (named || !interpreter) return named ?? "text";
  return interpreter === "node" ? "js" : interpreter === "python" ? "python" : "shell";
}

// A closing quote is optional everywhere: a match that can't fail reads each character once.
const quoted = (quote: string, stop = "\\n") =>
  `${quote}[^${quote}\\\\${stop}]*(?:\\\\[^][^${quote}\\\\${stop}]*)*${quote}?`;
const SLASHES = String.raw`//(?!go:embed).*|/\*[^]*?(?:\*/|$)`;
const QUOTES = `${quoted('"')}|${quoted("'")}`;
const NUMBER = String.raw`0[xX][\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?`;
const WORD = String.raw`[\p{L}_$][\p{L}\d_$]*`;
const MARK = String.raw`[=!]==?|=>|->|[<>:]=|&&|\|\||::|\?[.?]|\S`;
const NEVER = "(?!)";

function grammar(comment: string, string: string, number = `(?:${NUMBER})\\w*`, word = WORD): RegExp {
  return new RegExp(`(${comment})|(${string})|(${number})|(${word})|${MARK}`, "gu");
}

const GRAMMARS: Record<Language, RegExp> = {
  js: grammar(SLASHES, `${QUOTES}|${quoted("`", "")}`),
  python: grammar("#.*", `[rbfuRBFU]{0,2}(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${QUOTES})`),
  go: grammar(SLASHES, `${QUOTES}|\`[^\`]*\`?`),
  rust: grammar(
    SLASHES,
    String.raw`b?r#+"[^]*?(?:"#+|$)|b?r"[^"]*"?|b?${quoted('"', "")}|b?'(?:\\.[^'\n]{0,8}|[^'\\])'`,
  ),
  shell: grammar(
    String.raw`(?<!\S)#.*`,
    String.raw`(?!"\$\()${quoted('"', "")}|'[^']*'?`,
    String.raw`-?\d+(?:\.\d+)?(?![\w./:-])`,
    String.raw`"\$\(|\$\{[^}\n]*\}?|[\p{L}\d_$./@%+:\\-]+`,
  ),
  json: grammar("#.*", QUOTES),
  // CSV, YAML and the like: whatever stands between separators is a value.
  text: grammar(
    NEVER,
    String.raw`${quoted('"')}|(?!-?[\d.]+ {0,9}(?:[,;|\t\r\n\]]|: |$)|- )[^\s,;|:=[\]{}](?:[^\t\r\n,;|:=[\]{}]|:(?=\S))*`,
  ),
};

const REGEX_LITERAL = /\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,80}\]|[^/\\\n[]){1,200}\/[a-z]*/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

/** Close enough to each language to tell literals, names and comments apart. It never fails. */
export function lex(text: string, language: Language): Lexed {
  const pattern = new RegExp(GRAMMARS[language]);
  const tokens: Token[] = [];
  const code: string[] = [];
  let [line, counted, copied, substitutions] = [1, 0, 0, 0];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [whole, comment, string, number, word] = match;
    const offset = match.index;
    for (; counted < offset; counted++) if (text[counted] === "\n") line++;
    const add = (kind: Token["kind"], value: string) =>
      tokens.push({ kind, text: value, line, offset, end: pattern.lastIndex });
    const previous = tokens.at(-1);

    if (comment || (string && language === "python" && isDocstring(string, previous, line))) {
      code.push(text.slice(copied, offset), whole.replace(/[^\n]/g, " "));
      copied = pattern.lastIndex;
    } else if (string) {
      add(language === "shell" && /^".*\$/s.test(string) ? "word" : "string", unquote(string));
    } else if (number) {
      add("number", String(Number(number.replaceAll("_", "").replace(/(n|[iuf](\d+|size))$/, ""))));
    } else if (word === '"$(') {
      substitutions++;
      add("mark", "(");
    } else if (word) {
      add("word", word);
    } else if (whole === "/" && language === "js" && startsOperand(previous)) {
      REGEX_LITERAL.lastIndex = offset;
      const literal = REGEX_LITERAL.exec(text)?.[0];
      if (literal) pattern.lastIndex = offset + literal.length;
      add(literal ? "string" : "mark", literal?.replace(/^\/\^?|\$?\/[a-z]*$|\\/g, "") ?? whole);
    } else {
      if (whole === ")" && substitutions > 0 && text[offset + 1] === '"') {
        substitutions--;
        pattern.lastIndex++;
      }
      add("mark", whole);
    }
  }
  return { tokens, code: code.join("") + text.slice(copied) };
}

function isDocstring(string: string, previous: Token | undefined, line: number): boolean {
  const opensBlock = !previous || (previous.text === ":" && previous.line < line);
  return opensBlock && /^[ru]?("""|''')/i.test(string);
}

function startsOperand(previous: Token | undefined): boolean {
  if (previous?.kind === "mark") return !")]}<".includes(previous.text);
  return previous?.kind === "word" && previous.text === "return";
}

function unquote(string: string): string {
  const opening = /^[rbfu]{0,2}(#*)("""|'''|["'`])/i.exec(string);
  if (!opening) return string.trim();
  const [prefix, hashes = "", quote = ""] = opening;
  const body = string.slice(prefix.length, string.length - quote.length - hashes.length);
  return body.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|(.))/gis, (_, byte, unit, other: string) =>
    other ? (ESCAPES[other] ?? other) : String.fromCharCode(Number.parseInt(byte ?? unit, 16)),
  );
}
