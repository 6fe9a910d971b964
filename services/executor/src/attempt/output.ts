import { types } from "node:util";
import { z } from "zod";
import { MAX_NESTING, messageOf, nestsDeeperThan, toJson } from "#base";
import { Evidence, isToolOutput, type ToolOutputFields, ToolResult } from "#contracts";
import type { Job } from "./job.ts";
import type { Ending } from "./limit.ts";

const MAX_DETAILS_CHARS = 256 * 1024;

type Status = ToolResult["status"];

/** Its text and status can be trusted. The rest is still as the tool gave it. */
export type Output = Omit<ToolOutputFields, "status"> & { status: Status };

/** Reads whatever a tool returned or threw. A fault in the description doesn't change how the call ended. */
export function outputOf(ending: Ending, isEffect: boolean): Output {
  if ("error" in ending) return { status: "error", text: `The call failed: ${reasonOf(ending.error)}` };
  const { value } = ending;
  if (types.isNativeError(value)) return outputOf({ error: value }, isEffect);
  if (!isToolOutput(value)) return { status: "ok", text: textOf(value), value };

  const text = textOf(value.text ?? value.value ?? value.facts);
  const status = statusOf(value.status ?? "ok");
  if (status) return { ...value, text, status };
  const fault = `The tool gave the status ${textOf(value.status)}, which is not ok, error, timeout or unknown.`;
  return { ...value, text: `${fault}\n${text}`, status: isEffect ? "unknown" : "error" };
}

function statusOf(given: unknown): Status | undefined {
  const word = typeof given === "string" ? given.toLowerCase() : "";
  if (/^(success|successful|succeeded|done|completed?)$/.test(word)) return "ok";
  if (/^fail(ed|ure)?$/.test(word)) return "error";
  return ToolResult.shape.status.safeParse(word).data;
}

function textOf(value: unknown): string {
  try {
    return typeof value === "string" ? value : (toJson(value) ?? "Done.");
  } catch (error) {
    return `The call returned a result that is not JSON: ${messageOf(error)}`;
  }
}

/** An error such as "fetch failed" says nothing without its cause. */
function reasonOf(error: unknown): string {
  const message = messageOf(error ?? "") || "the tool gave no reason.";
  const cause = types.isNativeError(error) && Object.getOwnPropertyDescriptor(error, "cause")?.value;
  return !cause || message.includes(messageOf(cause)) ? message : `${message} (${messageOf(cause)})`;
}

/** What goes in the event must be small, plain JSON and free of secrets. A part that isn't is dropped alone. */
export function detailsOf({ executor, call }: Job, output: Output) {
  let room = call.origin === "runtime" ? Infinity : MAX_DETAILS_CHARS;
  function part<Value>(name: "facts" | "evidence" | "seen", schema: z.ZodType<Value>): Value | undefined {
    if (output[name] == null) return undefined;
    try {
      const json = toJson(output[name], (text) => executor.secrets.mask(text)) ?? "null";
      const data: unknown = JSON.parse(json);
      if (json.length > room || nestsDeeperThan(MAX_NESTING, data)) throw new Error("It is too large.");
      room -= json.length;
      return schema.parse(data);
    } catch (err) {
      const about = { err, callId: call.callId, tool: call.tool, part: name };
      executor.runtime.logger.warn(about, "a part of a result is dropped");
      return undefined;
    }
  }
  return { facts: part("facts", Facts), evidence: part("evidence", Proofs), seen: part("seen", Hashes) };
}

const Facts = z.record(z.string(), z.unknown());
const Proofs = z.array(Evidence);
const Hashes = z.record(z.string(), z.string());
