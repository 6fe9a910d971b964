import { brief } from "#base";
import { argumentsFit, event, type Stub, valueAt } from "#contracts";
import { type Decision, textArtifact } from "#runtime";
import { finishCall } from "#state";
import { changedByParsing } from "../attempt/claim.ts";
import { clauseOf, type Job } from "../attempt/job.ts";
import { verdictOn } from "../attempt/verdict.ts";

/** Absent for a tool that has none. */
export function stubsOf({ run: { input }, call }: Pick<Job, "run" | "call">): Stub[] | undefined {
  const { stubs = {} } = input;
  return call.origin !== "runtime" && Object.hasOwn(stubs, call.tool)
    ? [stubs[call.tool] ?? []].flat()
    : undefined;
}

/**
 * A run with stubs changes nothing outside its folder. That holds for a command check too, which a model may have
 * planned, and which runs what a model wrote. A fork's writes are recorded, or else approved one by one.
 */
export function isSealedOff({ run, call, tool, args }: Job): boolean {
  if (!run.input.stubs || run.input.fork || call.origin === "runtime") return false;
  return !tool.confined && tool.effect(args) !== "read";
}

export function stubFor(job: Job): Stub | undefined {
  return stubsOf(job)?.find(({ arguments: wanted }) =>
    argumentsFit(wanted, (path) => valueAt(job.given, path)),
  );
}

/** Ends the call without an attempt, so that none of the tool's code can run. Without a stub for it, the run stops. */
export function answerFromStubs(job: Job): Decision {
  const { executor, run, call, given, args } = job;
  const stub = stubFor(job);
  if (!stub) {
    const detail = `No stub answers ${call.tool} ${brief(JSON.stringify(given) ?? "", 300)}, so it was not carried out. Give it one.`;
    const unanswered = finishCall(call, { status: "cancelled", observation: detail });
    return {
      events: run.stopping
        ? [unanswered]
        : [unanswered, event("run.stopping", { reason: "no_stub", detail })],
    };
  }

  const { result: value, error } = stub;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const status = error ? "error" : "ok";
  const artifact = textArtifact(text);
  const check = clauseOf(run, call)?.check;
  const summary = `A stub of ${call.tool}: ${brief(text, 120)}`;
  const parsed = changedByParsing(given, args, (shown) => executor.secrets.mask(shown));
  const finished = finishCall(call, {
    status,
    observation: text,
    stubbed: true,
    // What `tool.started` says of a real call, so that `calls` clauses judge both alike.
    facts: { ...(given !== call.arguments && { arguments: given }), ...(parsed !== undefined && { parsed }) },
    evidence: [{ kind: "result", uri: `stub:${call.callId}`, summary, artifact: artifact.ref }],
    verdict: check && verdictOn(check, { status, text, value }),
  });
  return { events: [finished], artifacts: [artifact] };
}
