import type { z } from "zod";
import { objectSchema } from "#base";
import {
  ASK_USER,
  DELEGATE,
  HANDOFF,
  LOAD_SKILL,
  READ_OUTPUT,
  REMEMBER,
  SLEEP,
  schemaForModel,
  type ToolSpec,
  WAIT_FOR_SIGNAL,
} from "#contracts";
import type { Job } from "../job.ts";
import { mayDelegate } from "../plan/delegates.ts";
import { UPDATE_PLAN, UPDATE_PLAN_WITH_WAITS } from "../plan/tool.ts";
import { offersGraph, routedTools } from "../route/taken.ts";

type RuntimeTool = { name: string; description: string; input: z.ZodType };

function specOf({ name, description, input }: RuntimeTool): ToolSpec {
  return { name, description, inputSchema: schemaForModel(input, name) };
}

const mayWait = ({ agent }: Job) => agent.definition.waits === true;
const mayPlan = (job: Job) => !job.task.spec && offersGraph(job);

/** The runtime's own tools, each with the condition on which a task gets it. */
const OFFERS: [ToolSpec, (job: Job) => boolean][] = [
  [specOf(ASK_USER), ({ agent }) => agent.definition.askUser === true],
  [specOf(SLEEP), mayWait],
  [specOf(WAIT_FOR_SIGNAL), mayWait],
  [specOf(LOAD_SKILL), ({ agent }) => agent.skills.length > 0],
  [specOf(REMEMBER), ({ agent }) => agent.definition.memory === true],
  [specOf(UPDATE_PLAN), (job) => mayPlan(job) && !mayWait(job)],
  [specOf(UPDATE_PLAN_WITH_WAITS), (job) => mayPlan(job) && mayWait(job)],
  [specOf(DELEGATE), mayDelegate],
  [specOf(HANDOFF), mayDelegate],
];
const readOutput = specOf(READ_OUTPUT);

/** The same for all of a task's steps, so that the provider's prompt cache holds. */
export function toolsFor(job: Job): ToolSpec[] {
  const { request, attachments = [] } = job.run.input;
  const tools = [
    ...routedTools(job).map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: objectSchema(inputSchema),
    })),
    ...OFFERS.flatMap(([spec, applies]) => (applies(job) ? spec : [])),
  ];
  const canBeCut =
    tools.length > 0 ||
    job.task.spec?.dependsOn ||
    attachments.length > 0 ||
    request.some(({ type }) => type === "artifact");
  return canBeCut ? [...tools, readOutput] : tools;
}
