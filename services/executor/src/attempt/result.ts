import { z } from "zod";
import { brief, messageOf } from "#base";
import {
  Evidence,
  isToolOutput,
  SURVEY,
  type ToolContext,
  type ToolOutputFields,
  type ToolResult,
} from "#contracts";
import { isOwnWork } from "#state";
import { clauseOf } from "../call/resolve.ts";
import { hookContext, type Job } from "./job.ts";
import type { Ending } from "./limit.ts";
import { observe } from "./observation.ts";
import { verdictOn } from "./verdict.ts";

const MAX_DETAILS_CHARS = 256 * 1024;

const Details = z.object({
  facts: z.record(z.string(), z.unknown()).optional(),
  evidence: z.array(Evidence).optional(),
  seen: z.record(z.string(), z.string()).optional(),
});

/** Turns whatever the tool returned or threw into a result. It never throws: the effect has happened. */
export async function resultOf(
  job: Job,
  context: ToolContext,
  ending: Ending,
  isEffect: boolean,
  verified?: Ending,
): Promise<ToolResult> {
  const { executor, run, agent, call, tool } = job;
  const output = normalize(ending);
  const { status = "ok" } = output;
  const verification = verificationOf(verified, isEffect);
  const refuted = verification === "refuted" && status === "ok";
  const told = refuted
    ? `${tool.name} reported success, but its effect was not found.\n${output.text}`
    : output.text;
  const text = executor.secrets.mask(await afterHooks(job, told));

  const { facts, evidence = [], seen } = detailsOf(job, output);
  const clause = clauseOf(run, call);
  if (evidence.length === 0 && (isEffect || clause)) {
    const artifact = context.store(text.slice(0, 1_000_000), { mediaType: "text/plain; charset=utf-8" });
    evidence.push({
      kind: "result",
      uri: `call:${call.callId}`,
      summary: `${tool.name}: ${brief(text, 120)}`,
      artifact,
    });
  }
  const verdict = clause && verdictOn(clause.check, output);
  return {
    status: refuted ? "error" : status,
    ...observe(text, agent, context),
    facts:
      tool.name === SURVEY && facts ? { ...facts, volume: await executor.volumeOf(run.workspaceId) } : facts,
    evidence: evidence.length > 0 ? evidence : undefined,
    seen,
    verification,
    verdict: verdict && { ...verdict, detail: brief(executor.secrets.mask(verdict.detail), 500) },
  };
}

function normalize(ending: Ending): ToolOutputFields {
  if ("error" in ending) return { status: "error", text: `The call failed: ${messageOf(ending.error)}` };
  const { value } = ending;
  if (isToolOutput(value)) return value;
  if (typeof value === "string") return { text: value, value };
  try {
    const text = JSON.stringify(value, (_, inner: unknown) =>
      typeof inner === "bigint" ? String(inner) : inner,
    );
    return { text: text ?? "Done.", value };
  } catch (error) {
    return { text: `The call succeeded, but its result is not JSON: ${messageOf(error)}`, value };
  }
}

function verificationOf(verified: Ending | undefined, isEffect: boolean): ToolResult["verification"] {
  if (verified && "value" in verified) return verified.value ? "verified" : "refuted";
  return isEffect ? "unverified" : undefined;
}

/** A hook may be there to hide something, so the text is withheld when one fails. */
async function afterHooks(job: Job, text: string): Promise<string> {
  const { agent, call, given } = job;
  let changed = text;
  for (const middleware of isOwnWork(call) ? agent.middleware.toReversed() : []) {
    try {
      const asked = { tool: call.tool, arguments: structuredClone(given) };
      changed = (await middleware.afterTool?.(changed, asked, hookContext(job))) ?? changed;
      if (typeof changed !== "string") throw new Error("afterTool must return text, or nothing.");
    } catch (error) {
      return `The call has ended, but its result is withheld: middleware "${middleware.name}" failed: ${messageOf(error)}`;
    }
  }
  return changed;
}

/** What goes in the event must be small, plain JSON and free of secrets. */
function detailsOf(
  { executor, call }: Job,
  { facts, evidence, seen }: ToolOutputFields,
): z.infer<typeof Details> {
  if (!facts && !evidence && !seen) return {};
  try {
    const mask = (_: string, value: unknown) =>
      typeof value === "string" ? executor.secrets.mask(value) : value;
    const json = JSON.stringify({ facts, evidence, seen }, mask);
    if (json.length > MAX_DETAILS_CHARS && call.origin !== "runtime") throw new Error("they are too large");
    return Details.parse(JSON.parse(json));
  } catch (err) {
    executor.runtime.logger.warn(
      { err, callId: call.callId, tool: call.tool },
      "a result's facts and evidence are dropped",
    );
    return {};
  }
}
