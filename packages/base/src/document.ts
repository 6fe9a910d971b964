import { isMap, isNode, LineCounter, parseDocument as parseYaml, visit } from "yaml";
import { z } from "zod";
import { messageOf, SuretyError } from "./errors.ts";
import { losesDigits, refuseInexactToolData, replaceRounded } from "./numbers.ts";
import { parseUserData } from "./parse.ts";

/** Parses a YAML or JSON file that a person saved. A file with nothing but comments counts as `{}`. */
export function parseDocument<Schema extends z.ZodType>(
  schema: Schema,
  content: Uint8Array,
  fileName: string,
): z.output<Schema> {
  const text = readText(content, fileName);
  try {
    return parseUserData(schema, readYaml(text, fileName) ?? {}, fileName);
  } catch (error) {
    const line =
      error instanceof SuretyError && error.cause instanceof z.ZodError && lineOf(text, error.cause);
    throw line ? new SuretyError(error.code, `${error.message} See line ${line}.`) : error;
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

function readText(content: Uint8Array, fileName: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(content);
  } catch {
    throw new SuretyError("invalid_input", `${fileName} is not UTF-8 text. Save it as UTF-8.`);
  }
}

function readYaml(text: string, fileName: string): unknown {
  try {
    const document = parseYaml(text, { logLevel: "error" });
    if (document.errors[0]) throw document.errors[0];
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
    return isExact ? value : replaceRounded(value, document.toJS(), refuseInexactToolData);
  } catch (error) {
    if (error instanceof SuretyError) throw new SuretyError(error.code, `In ${fileName}, ${error.message}`);
    const [problem = ""] = messageOf(error).split("\n");
    throw new SuretyError(
      "invalid_input",
      `${fileName} is not valid YAML or JSON: ${problem.replace(/:$/, ".")}`,
    );
  }
}
