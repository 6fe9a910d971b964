import { z } from "zod";
import { describeIssues, isRecord, SuretyError } from "#base";
import { sha256 } from "#runtime";
import { readJson } from "../commands/submit.ts";

/** Open, because a CloudEvent may have any extension. */
export const InputCloudEvent = z.looseObject({
  specversion: z.literal("1.0"),
  id: z.string().min(1),
  source: z.string().min(1),
  type: z.string().nullish(),
  data: z.unknown().optional(),
  data_base64: z.base64().nullish(),
});

/** The RunInput in a message, still unchecked, and the run id and trace context of a CloudEvent around it. */
export function unwrap(body: Uint8Array): { data: unknown; runId?: string; traceparent?: unknown } {
  const message = readJson(body);
  if (!isRecord(message) || !("specversion" in message)) return { data: message };

  const parsed = InputCloudEvent.safeParse(message, { reportInput: true });
  if (!parsed.success)
    throw new SuretyError("invalid_input", `Invalid CloudEvent: ${describeIssues(parsed.error.issues)}.`);
  const { id, source, data, data_base64: base64, traceparent } = parsed.data;
  if (data == null && !base64)
    throw new SuretyError("invalid_input", 'Invalid CloudEvent: "data" is missing.');
  return {
    data: base64 ? readJson(Buffer.from(base64, "base64")) : data,
    traceparent,
    runId: impliedRunId(source, id),
  };
}

/** A source is a URI and holds no line break, so no two pairs give the same text. */
function impliedRunId(source: string, id: string): string {
  return `ce-${sha256(`${source}\n${id}`).slice(0, 32)}`;
}

/** The id under which a publisher awaits its answer. It is read even from a message that `unwrap` refuses. */
export function runIdIn(body: Uint8Array): string | undefined {
  const message = leniently(body);
  if (!isRecord(message) || !("specversion" in message)) return textAt(message, "runId", "run_id");
  const { id, source, data, data_base64: base64 } = message;
  const input = typeof base64 === "string" ? leniently(Buffer.from(base64, "base64")) : data;
  const implied = typeof source === "string" && typeof id === "string" ? impliedRunId(source, id) : undefined;
  return textAt(input, "runId", "run_id") ?? implied;
}

/** Whether a refused message has this `userId`. It is searched as text, because it may be malformed or cut short. */
export function namesUser(message: string, userId: string): boolean {
  const [, base64 = ""] = /"data_base64"\s*:\s*"([^"]*)/.exec(message) ?? [];
  const text = message + Buffer.from(base64, "base64").toString();
  return [...text.matchAll(/"user(?:Id|_id)"\s*:\s*("(?:[^"\\]|\\.){1,2000}"|\d+)/g)].some(
    ([, value = ""]) => value === userId || leniently(Buffer.from(value)) === userId,
  );
}

function leniently(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

export function textAt(data: unknown, ...spellings: string[]): string | undefined {
  const values = isRecord(data) ? spellings.map((name) => data[name]) : [];
  return values.find((value) => typeof value === "string")?.slice(0, 256);
}
