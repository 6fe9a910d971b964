import { brief, messageOf } from "#base";
import { type Artifact, SURVEY, type ToolContext, type ToolResult } from "#contracts";
import { inTime } from "#runtime";
import { isOwnWork } from "#state";
import { clauseOf, hookContext, type Job } from "./job.ts";
import type { Ending } from "./limit.ts";
import { observe } from "./observation.ts";
import { detailsOf, outputOf } from "./output.ts";
import { picturesAmong } from "./pictures.ts";
import { verdictOn } from "./verdict.ts";

/** Turns whatever the tool returned or threw into a result. It never throws: the effect has happened. */
export async function resultOf(
  job: Job,
  context: ToolContext,
  ending: Ending,
  isEffect: boolean,
  verified?: Ending,
  stored: Artifact[] = [],
): Promise<ToolResult> {
  const { executor, run, agent, call, tool } = job;
  const output = outputOf(ending, isEffect);
  const { status } = output;
  const verification = verificationOf(verified, isEffect);
  const refuted = verification === "refuted" && status === "ok";
  const told = refuted
    ? `${tool.name} reported success, but its effect was not found.\n${output.text}`
    : output.text;
  const text = executor.secrets.mask(await afterHooks(job, told, refuted ? "error" : status, context.signal));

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
      tool.name === SURVEY && facts ? { ...facts, volume: await executor.markerOf(run.workspaceId) } : facts,
    evidence: evidence.length > 0 ? evidence : undefined,
    // A hook that changed the text may be there to hide what a picture would show.
    pictures:
      call.origin === "model" && text === executor.secrets.mask(told)
        ? picturesAmong(evidence, stored)
        : undefined,
    seen,
    verification,
    verdict: verdict && { ...verdict, detail: brief(executor.secrets.mask(verdict.detail), 500) },
  };
}

/** Only a boolean is an answer. A `verify` that forgot to return must not make a failure of a good write. */
function verificationOf(verified: Ending | undefined, isEffect: boolean): ToolResult["verification"] {
  if (verified && "value" in verified && typeof verified.value === "boolean")
    return verified.value ? "verified" : "refuted";
  return isEffect ? "unverified" : undefined;
}

/**
 * A hook may be there to hide something, so the text is withheld when one fails. It is given up on before
 * the attempt can expire, and the model still learns how the call ended.
 */
async function afterHooks(
  job: Job,
  text: string,
  status: ToolResult["status"],
  signal: AbortSignal,
): Promise<string> {
  const { agent, call, given } = job;
  const hooked = isOwnWork(call) ? agent.middleware.filter((one) => one.afterTool !== undefined) : [];
  if (hooked.length === 0) return text;
  let changed = text;
  let current = "";
  async function runAll() {
    for (const middleware of hooked.toReversed()) {
      current = middleware.name;
      const asked = { tool: call.tool, arguments: structuredClone(given) };
      changed = (await middleware.afterTool?.(changed, asked, hookContext(job))) ?? changed;
      if (typeof changed !== "string") throw new Error("afterTool must return text, or nothing.");
    }
    return changed;
  }
  return inTime(job.executor.runtime, runAll, { signal }).catch((error: unknown) => {
    const ended = status === "ok" ? "The call succeeded" : `The call ended as "${status}"`;
    return `${ended}, but its result is withheld: middleware "${current}" failed: ${messageOf(error)}`;
  });
}
