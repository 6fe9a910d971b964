import { type Decision, excerpt, textArtifact } from "#runtime";
import { type Call, finishCall, planIsSettled, plannedTasks } from "#state";
import type { Job } from "../job.ts";
import { modelFor } from "../model/choice.ts";
import { paragraphs, quote } from "../text/quote.ts";
import { charsWithin } from "../text/tokens.ts";

const MAX_REPORT_TOKENS = 8_000;

const warning = (tools: string[]) =>
  `What it did with ${tools.join(", ")} is not undone, so doing that again needs a person's approval.`;

/** Answers the call that waits for the plan, with each task's state and output. Failures come first. */
export function reportPlan(job: Job, call: Call): Decision {
  const { run } = job;
  const tasks = plannedTasks(run).sort(
    (a, b) => Number(b.status === "failed") - Number(a.status === "failed"),
  );
  const whole = paragraphs(
    planIsSettled(run) ? `All ${tasks.length} tasks have ended.` : "Some tasks have not ended yet.",
    ...tasks.map(({ id, status, detail = "", candidate = "", wrote }) =>
      status === "succeeded"
        ? quote(`Task "${id}" succeeded. Its output:`, candidate)
        : [`Task "${id}": ${status}.`, detail, wrote && warning(wrote)].filter(Boolean).join(" "),
    ),
  );
  const room = charsWithin(whole, Math.min(MAX_REPORT_TOKENS, modelFor(job, "step").contextWindow / 5));
  if (whole.length <= room) return { events: [finishCall(call, { status: "ok", observation: whole })] };
  const artifact = textArtifact(whole);
  const observation = excerpt(whole, room, artifact.ref.sha256);
  return {
    events: [finishCall(call, { status: "ok", observation, output: artifact.ref })],
    artifacts: [artifact],
  };
}
