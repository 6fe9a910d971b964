import { canonicalJson, isGarbled, isRecord, losesDigits, messageOf, toPlain } from "#base";
import { type Check, Verdict } from "#contracts";
import type { Output } from "./output.ts";

/** Decided here, where the whole output is at hand. Anything that is not plainly a pass is a failure. */
export function verdictOn(check: Check, output: Output): Verdict {
  if (output.status !== "ok") return { passed: false, detail: output.text };
  try {
    const value = toPlain(output.value);
    const fields = isRecord(value) ? value : {};
    // In a clean room, more than the exit code has decided.
    if (check.kind === "command" && fields.verdict) return Verdict.parse(fields.verdict);
    const [found, problem] = examine(check, { ...output, value }, fields);
    return { passed: !problem, detail: problem ? `${found}, ${problem}` : found };
  } catch (error) {
    return { passed: false, detail: `its result can't be read: ${messageOf(error)}` };
  }
}

type Examined = [found: string, problem: string | false];

function examine(check: Check, output: Output, value: Record<string, unknown>): Examined {
  switch (check.kind) {
    case "command":
      return [`exit code ${String(value.exitCode)}`, value.exitCode !== 0 && "not 0"];
    case "file":
      if (check.exists === false)
        return [value.exists ? "it exists" : "it is absent", !!value.exists && "and should not"];
      if (!value.exists) return ["it is absent", "and should exist"];
      return ["it exists", lacks(value.text, check.contains) || differs(value.sha256, check.sha256)];
    case "http": {
      const status = Number(value.status);
      const wrong = check.status === undefined ? !(status >= 200 && status < 300) : status !== check.status;
      return [
        `status ${status}`,
        (wrong && `not ${check.status ?? "2xx"}`) || lacks(value.body, check.contains),
      ];
    }
    case "sql":
      return examineRows(check, value);
    case "tool": {
      const unasked = check.contains === undefined && check.equals === undefined;
      const failed =
        unasked && (output.value === false || !!output.facts?.exitCode) && "but reported failure";
      return ["it ran", failed || lacks(output.text, check.contains) || differs(output.value, check.equals)];
    }
    case "human":
      return ["a person confirmed it", false];
    case "calls":
    case "schema":
    case "judge":
      return ["it ran", "but no call can decide this check"];
  }
}

function examineRows(
  { rowCount, equals }: Extract<Check, { kind: "sql" }>,
  value: Record<string, unknown>,
): Examined {
  const [row]: unknown[] = Array.isArray(value.rows) ? value.rows : [];
  const cells = isRecord(row) ? row : {};
  const [column]: unknown[] = Array.isArray(value.columns) ? value.columns : [];
  const first = typeof column === "string" ? cells[column] : Object.values(cells)[0];
  const found = `${String(value.rowCount)} rows, first value ${canonicalJson(first ?? null)}`;
  if (rowCount === undefined && equals === undefined)
    return [found, (first == null || first === false) && "not true"];
  // Postgres gives a count or a decimal as text, which is how it must compare with a number.
  const comparable =
    typeof equals === "number" && typeof first === "string" && first.trim() && !losesDigits(first)
      ? Number(first)
      : first;
  const wrongCount = rowCount !== undefined && value.rowCount !== rowCount && `not ${rowCount} rows`;
  return [
    found,
    wrongCount || (equals !== undefined && comparable !== equals && `not ${JSON.stringify(equals)}`),
  ];
}

function lacks(text: unknown, wanted: string | undefined): string | false {
  const unix = (lines: string) => lines.replaceAll("\r\n", "\n");
  if (wanted === undefined || (typeof text === "string" && unix(text).includes(unix(wanted)))) return false;
  const hint =
    typeof text === "string" && isGarbled(text) ? ", and is not valid UTF-8. Save it as UTF-8" : "";
  return `but lacks ${JSON.stringify(wanted)}${hint}`;
}

function differs(actual: unknown, wanted: unknown): string | false {
  if (wanted === undefined || canonicalJson(actual) === canonicalJson(wanted)) return false;
  return `but gives ${canonicalJson(actual ?? null)}, not ${canonicalJson(wanted)}`;
}
