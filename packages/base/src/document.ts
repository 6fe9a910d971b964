import stripJsonComments from "strip-json-comments";
import { isMap, isNode, LineCounter, parseDocument as parseYaml, visit } from "yaml";
import { z } from "zod";
import { decodeExactly } from "./decode.ts";
import { messageOf, SuretyError } from "./errors.ts";
import { losesDigits, refuseInexactToolData, replaceRounded } from "./numbers.ts";
import { parseUserData } from "./parse.ts";
import { noteOnPasting, refuseSlips } from "./slips.ts";

/**
 * Parses a YAML or JSON file that a person saved. A file with nothing but comments counts as `{}`.
 * `root` names the field that it stands for, if it is only part of an input.
 */
export function parseDocument<Schema extends z.ZodType>(
  schema: Schema,
  content: Uint8Array,
  fileName: string,
  root: readonly string[] = [],
): z.output<Schema> {
  const text = documentText(content, fileName);
  try {
    return parseUserData(schema, readYaml(text, fileName, root) ?? {}, fileName);
  } catch (error) {
    if (!(error instanceof SuretyError && error.cause instanceof z.ZodError)) throw error;
    const line = lineOf(text, error.cause);
    const notes = (line ? ` See line ${line}.` : "") + noteOnPasting(text);
    throw notes ? new SuretyError(error.code, error.message + notes) : error;
  }
}

/** Of the first fault, or of the nearest thing around a field that is missing. */
function lineOf(text: string, { issues: [first] }: z.ZodError): number | undefined {
  return lineAt(text, [
    ...(first?.path ?? []),
    ...(first?.code === "unrecognized_keys" ? first.keys.slice(0, 1) : []),
  ]);
}

export function lineAt(text: string, field: readonly PropertyKey[]): number | undefined {
  const lineCounter = new LineCounter();
  const document = parseYaml(text, { lineCounter, logLevel: "error" });
  for (const path = [...field]; path.length > 0; path.pop()) {
    const around = document.getIn(path.slice(0, -1), true);
    const key = isMap(around) && around.items.find(({ key }) => String(key) === String(path.at(-1)))?.key;
    const node = key || document.getIn(path, true);
    if (isNode(node) && node.range) return lineCounter.linePos(node.range[0]).line;
  }
  return undefined;
}

/** What the YAML parser is given. It ends no line at a lone CR, and would read a comment in JSON as part of a key or value. */
export function documentText(content: Uint8Array, fileName: string): string {
  const saved = decodeExactly(content);
  if (saved === undefined)
    throw new SuretyError("invalid_input", `${fileName} is not UTF-8 text. Save it as UTF-8.`);
  const text = saved.includes("\n") ? saved : saved.replaceAll("\r", "\n");
  return isJson(text) ? stripJsonComments(text) : text;
}

/** In YAML, the marks of a comment may well be part of a glob or a URL. */
function isJson(text: string): boolean {
  try {
    JSON.parse(stripJsonComments(text, { trailingCommas: true }));
    return true;
  } catch {
    return false;
  }
}

function readYaml(text: string, fileName: string, root: readonly string[]): unknown {
  try {
    const lineCounter = new LineCounter();
    const document = parseYaml(text, { lineCounter, logLevel: "error" });
    if (document.errors[0]) throw document.errors[0];
    refuseSlips(document, lineCounter, root);
    const value: unknown = document.toJS();
    let isExact = true;
    visit(document, {
      Scalar(key, node) {
        const digits = node.source?.replace(/^\+?0*(?=\d)/, "") ?? "";
        if (key === "key" || typeof node.value !== "number" || !losesDigits(digits)) return;
        node.value = digits;
        isExact = false;
      },
    });
    if (isExact) return value;
    return replaceRounded(value, document.toJS(), (digits, path) =>
      refuseInexactToolData(digits, [...root, ...path]),
    );
  } catch (error) {
    if (error instanceof SuretyError) throw new SuretyError(error.code, `In ${fileName}, ${error.message}`);
    const [problem = ""] = messageOf(error).split("\n");
    throw new SuretyError(
      "invalid_input",
      `${fileName} is not valid YAML or JSON: ${problem.replace(/:$/, ".")}${noteOnPasting(text)}`,
    );
  }
}
