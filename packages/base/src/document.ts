import { parseDocument as parseYaml, visit } from "yaml";
import type { z } from "zod";
import { messageOf, SuretyError } from "./errors.ts";
import { losesDigits, refuseInexactToolData, replaceRounded } from "./numbers.ts";
import { parseUserData } from "./parse.ts";

/** Parses a YAML or JSON file that a person saved. A file with nothing but comments counts as `{}`. */
export function parseDocument<Schema extends z.ZodType>(
  schema: Schema,
  content: Uint8Array,
  fileName: string,
): z.output<Schema> {
  return parseUserData(schema, readYaml(readText(content, fileName), fileName) ?? {}, fileName);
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
