import { type Document, isPair, type LineCounter, type Scalar, visit } from "yaml";
import { SuretyError } from "./errors.ts";

/* Valid YAML that means something else than its writer sees. Prose and a tool's values are taken as typed. */

/** With a stray character, one of these would protect nothing or check something else. */
const GLOB_OR_COMMAND = /^(protect|writeScope|write_scope|path|gates|run)$/;
/** Below these, any name may be a user's own. */
const OPEN_DATA = /^(arguments|params|equals|context|payload|result|labels|\w*[sS]chema)$/;

const IN_CURLY_QUOTES = /^[“”„‘’].*[“”‘’]$/s;
const CURLY_QUOTES = 'has curly quotes, which would be part of the text. Use straight ones (")';
const NO_BREAK_SPACE = "has a no-break space in place of a space. Type it again";

export function refuseSlips(document: Document, lines: LineCounter): void {
  visit(document, {
    Scalar(role, node, ancestors) {
      const fields = ancestors.filter(isPair).map(({ key }) => String(key));
      const isExact =
        GLOB_OR_COMMAND.test(fields.at(-1) ?? "") && !fields.some((name) => OPEN_DATA.test(name));
      const slip = slipInAny(node) ?? (role === "key" ? slipInKey(node) : isExact && slipInExactValue(node));
      if (slip)
        throw new SuretyError("invalid_input", `line ${lines.linePos(node.range?.[0] ?? 0).line} ${slip}.`);
    },
  });
}

function slipInAny({ type, source = "" }: Scalar): string | undefined {
  return type === "PLAIN" && source.startsWith("\u00a0") ? NO_BREAK_SPACE : undefined;
}

function slipInKey({ type, source = "" }: Scalar): string | undefined {
  if (type !== "PLAIN") return undefined;
  if (IN_CURLY_QUOTES.test(source)) return CURLY_QUOTES;
  if (/^\w+:\u00a0/.test(source)) return NO_BREAK_SPACE;
  return /^\/[/*]\s/.test(source)
    ? "has a comment that YAML would take for a name. Begin it with #"
    : undefined;
}

function slipInExactValue({ type, tag, source = "" }: Scalar): string | undefined {
  // `run: ! grep TODO` would run `grep TODO`.
  if (tag?.startsWith("!")) return "has a value that begins with !, which YAML would drop. Put it in quotes";
  if (type !== "PLAIN") return undefined;
  if (IN_CURLY_QUOTES.test(source)) return CURLY_QUOTES;
  return source.endsWith("\u00a0") ? NO_BREAK_SPACE : undefined;
}

/** For a file that is refused: what came along from a web page or a chat, which the parser's words don't name. */
export function noteOnPasting(text: string): string {
  if (text.trimStart().startsWith("```")) return " Take out the ``` lines around it.";
  const index = text.split("\n").findIndex((line) => /^[ -]*(\w+:)?\u00a0/.test(line));
  return index < 0 ? "" : ` Line ${index + 1} ${NO_BREAK_SPACE}.`;
}
