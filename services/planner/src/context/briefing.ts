import { brief, clip } from "#base";
import { isEval, type SourcedClause } from "#contracts";
import { clausesOf, describeBlocks, describeCheck, describeGuard } from "#state";
import type { Job } from "../job.ts";
import { delegatesOf } from "../plan/delegates.ts";
import { routeTaken } from "../route/taken.ts";
import { bullets, paragraphs, quote } from "../text/quote.ts";

const MAX_BACKGROUND_CHARS = 2_000;

/** Who the model is, and what it may draw on. Nothing in it changes from run to run but the locale. */
export async function instructionsFor(job: Job): Promise<string> {
  const { agent, run } = job;
  const skill = agent.skills.find(({ name }) => name === routeTaken(job)?.skill);
  const delegates = (await delegatesOf(job)).map(
    ({ id, definition: { name, description = "" } }) => `${id}${name ? ` (${name})` : ""}: ${description}`,
  );
  return paragraphs(
    agent.definition.instructions,
    skill && `Follow the skill "${skill.name}":\n${skill.instructions}`,
    bullets(
      "Skills that you can load:",
      agent.skills
        .filter((other) => other !== skill)
        .map(({ name, description }) => `${name}: ${description}`),
    ),
    bullets("Agents that you can give work to, by id:", delegates),
    run.input.locale &&
      `The user's locale is ${run.input.locale}. Answer in its language unless asked otherwise.`,
  );
}

/** What the task's answer will be held to. */
export function contractFor({ run, task }: Job): string {
  const scope = task.spec?.writeScope ?? run.input.parent?.confineTo;
  // An eval's `calls` clauses say what the agent should do unprompted, as it must in real runs.
  const isExpectation = ({ source, check }: SourcedClause) =>
    isEval(run.input.labels) && source === "caller" && check.kind === "calls";
  const requirements = [
    ...clausesOf(run, task)
      .filter((clause) => !isExpectation(clause))
      .map(({ description, check }) => {
        const checked = describeCheck(check);
        const schema = check.kind === "schema" ? `: ${JSON.stringify(check.schema)}` : "";
        return (description && check.kind !== "judge" ? `${description} (${checked})` : checked) + schema;
      }),
    ...run.contract.guards.map(describeGuard),
    ...(scope ? [describeGuard({ kind: "writeScope", source: "runtime", globs: scope })] : []),
  ];
  return paragraphs(
    !task.spec && run.contract.goal && `The goal: ${run.contract.goal}`,
    bullets(
      "A reply without tool calls is your final answer. The runtime then checks the following for itself, whatever you say:",
      requirements,
    ),
  );
}

/** A planned task gets its own goal. The run's request is only background to it. */
export function requestFor({ run, task: { id, spec } }: Job): string {
  const request = describeBlocks(run.input.request);
  if (spec?.kind !== "agent") return request;
  return paragraphs(
    quote("For background, the request that your task is one part of:", clip(request, MAX_BACKGROUND_CHARS)),
    `Do only your task, "${brief(id, 128)}". Your final answer is all that later tasks will see of it.\n\nYour task: ${spec.goal}`,
  );
}
