import { type Document, isCollection, isPair, type LineCounter, type Scalar, visit } from "yaml";
import { SuretyError } from "./errors.ts";

/* Valid YAML that means something else than its writer sees. Prose and a tool's values are taken as typed. */

/** With a stray character, one of these would protect nothing or check something else. */
const GLOB = /^(protect|writeScope|write_scope|path)$/;
const COMMAND = /^(gates|run)$/;
/** Below these, any name may be a user's own. */
const OPEN_DATA = /^(arguments|params|equals|context|payload|result|labels|metadata|\w*[sS]chema)$/;

const NO_BREAK_SPACE = "has a no-break space in place of a space. Type it again";

/** `root` is the field that the whole document stands for, if any. */
export function refuseSlips(document: Document, lines: LineCounter, root: readonly string[]): void {
  visit(document, {
    Scalar(role, node, ancestors) {
      const fields = [...root, ...ancestors.filter(isPair).map(({ key }) => String(key))];
      const isInBrackets = ancestors.some((each) => isCollection(each) && each.flow);
      const slip = role === "key" ? slipInKey(node) : slipInValue(node, fields, isInBrackets);
      if (slip)
        throw new SuretyError("invalid_input", `line ${lines.linePos(node.range?.[0] ?? 0).line} ${slip}.`);
    },
  });
}

function slipInKey({ type, source = "" }: Scalar): string | undefined {
  if (type !== "PLAIN") return undefined;
  if (/^(\w+:)?\u00a0/.test(source)) return NO_BREAK_SPACE;
  return /^\/[/*]\s/.test(source)
    ? "has a comment that YAML would take for a name. Begin it with #"
    : undefined;
}

function slipInValue({ type, tag, source = "" }: Scalar, fields: string[], isInBrackets: boolean) {
  const plain = type === "PLAIN" ? source : "";
  // A number, a boolean or a quoted string would become other text.
  if (isInBrackets && /^\u00a0+("|-?\d|(true|false|null)$)/.test(plain)) return NO_BREAK_SPACE;

  const field = fields.some((name) => OPEN_DATA.test(name)) ? "" : (fields.at(-1) ?? "");
  if (!GLOB.test(field) && !COMMAND.test(field)) return undefined;
  // `run: ! grep TODO` would run `grep TODO`.
  if (tag?.startsWith("!")) return "has a value that begins with !, which YAML would drop. Put it in quotes";
  if (/^[“„‘][^“”‘’]*[“”‘’]$/.test(plain))
    return 'has curly quotes, which would be part of the text. Use straight ones (")';
  return GLOB.test(field) && /^\u00a0|\u00a0$/.test(plain) ? NO_BREAK_SPACE : undefined;
}

/** For a file that is refused: what came along from a web page or a chat, which the parser's words don't name. */
export function noteOnPasting(text: string): string {
  if (text.trimStart().startsWith("```")) return " Take out the ``` lines around it.";
  const index = text.split("\n").findIndex((line) => /^[ -]*(\w+:\u00a0|\u00a0[\s-]*\w+:)/.test(line));
  return index < 0 ? "" : ` Line ${index + 1} ${NO_BREAK_SPACE}.`;
}
