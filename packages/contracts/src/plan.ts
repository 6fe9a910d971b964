import { z } from "zod";
import { Budget } from "./budget.ts";
import { Clause, Globs, withUniqueIds } from "./contract.ts";
import { Id } from "./names.ts";
import { SignalArguments, SleepArguments } from "./waits.ts";

export const MAX_TASKS = 2000;

const common = {
  id: Id,
  dependsOn: z.array(Id).max(MAX_TASKS).optional(),
  writeScope: Globs.optional(),
  acceptance: z.array(Clause).max(100).superRefine(withUniqueIds).optional(),
  budget: Budget.optional(),
};

/** A task's inputs are the outputs of the tasks that it depends on. */
export const Task = z.discriminatedUnion("kind", [
  z.strictObject({ ...common, kind: z.literal("agent"), goal: z.string().min(1), agentId: Id.optional() }),
  z.strictObject({ ...common, kind: z.literal("tool"), tool: z.string(), arguments: z.unknown().optional() }),
  z.strictObject({ ...common, kind: z.literal("approval"), question: z.string().min(1) }),
  z.strictObject({ ...common, kind: z.literal("sleep"), ...SleepArguments.shape }),
  z.strictObject({ ...common, kind: z.literal("signal"), ...SignalArguments.shape }),
]);
export type Task = z.infer<typeof Task>;

export const Tasks = z.array(Task).min(1).max(MAX_TASKS).superRefine(withUniqueIds);

export const ReplanReason = z.enum([
  "assumption_overturned",
  "dependency_changed",
  "acceptance_failed",
  "path_closed",
  "new_task_needed",
]);
export type ReplanReason = z.infer<typeof ReplanReason>;
