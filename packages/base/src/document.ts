import { parse } from "yaml";
import type { z } from "zod";
import { messageOf, SuretyError } from "./errors.ts";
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
    return parse(text, { logLevel: "error" });
  } catch (error) {
    const [problem = ""] = messageOf(error).split("\n");
    throw new SuretyError(
      "invalid_input",
      `${fileName} is not valid YAML or JSON: ${problem.replace(/:$/, ".")}`,
    );
  }
}
