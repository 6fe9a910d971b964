import { z } from "zod";
import { ReplanReason, RUNTIME_TOOLS } from "#contracts";

const Check = z.object({
  kind: z.enum(["command", "file", "judge"]),
  run: z.string().optional().describe("command: it must exit with 0."),
  path: z.string().optional().describe("file: it must exist."),
  contains: z.string().optional().describe("file: text that it must hold."),
  statement: z.string().optional().describe("judge: what the task's tool results must show."),
});

const Task = z.object({
  id: z.string().describe("Letters, digits, _ and -."),
  kind: z.enum(["agent", "tool", "approval"]),
  goal: z.string().optional().describe("agent: the whole task. It sees nothing of this conversation."),
  agentId: z.string().optional().describe("agent: who does it. Leave it out for a fresh copy of yourself."),
  tool: z.string().optional().describe("tool: one of your tools."),
  arguments: z
    .looseObject({})
    .optional()
    .describe('tool: a value {"$output": id} stands for a dependency\'s output.'),
  question: z.string().optional().describe("approval: what a person must approve."),
  dependsOn: z.array(z.string()).optional().describe("Tasks that must succeed first. It gets their outputs."),
  writeScope: z.array(z.string()).optional().describe("Globs of the only files that it may change."),
  acceptance: z.array(z.object({ id: z.string(), check: Check })).optional(),
  budget: z.object({ maxModelCalls: z.int().optional(), maxToolCalls: z.int().optional() }).optional(),
});

/** What a model is shown: flat and short, since many providers refuse unions. A plan is parsed by the exact schema. */
export const UPDATE_PLAN = {
  name: RUNTIME_TOOLS.updatePlan,
  description:
    "Split the work into tasks, which the runtime runs in parallel where their dependencies allow. Use it only for " +
    "work with separable parts. It returns when all tasks have ended, or as soon as one fails. To revise the plan, " +
    "give the whole new list and a reason: unchanged tasks keep their results, and failed ones run again. " +
    "Call it without tasks to go on waiting. You cannot finish while the plan holds a task that has not succeeded.",
  input: z.object({
    tasks: z.array(Task).optional(),
    reason: ReplanReason.optional().describe("Why the earlier plan is revised."),
  }),
};

const TaskOrWait = Task.extend({
  kind: z.enum([...Task.shape.kind.options, "sleep", "signal"]),
  seconds: z.number().optional().describe("sleep: how long."),
  name: z.string().optional().describe("signal: the one to wait for. Its payload is the task's output."),
  timeoutSeconds: z.number().optional().describe("signal: after this long the task fails."),
});

export const UPDATE_PLAN_WITH_WAITS = {
  ...UPDATE_PLAN,
  input: UPDATE_PLAN.input.extend({ tasks: z.array(TaskOrWait).optional() }),
};
