import { z } from "zod";
import { documentText, isRecord, lineAt, parseDocument, SuretyError } from "#base";
import { ApprovalDecision, Id, Message, RunInput, SuccessContract, withUniqueIds } from "#contracts";
import { extendContract, usesFolder } from "#state";

export const MAX_TASKS_BYTES = 16 * 1024 * 1024;
/** A model is shown no more than these. */
export const MAX_EARLIER_TURNS = 50;

const clausesIn = (contract: SuccessContract) => extendContract([], "caller", contract).data.clauses;

const EvalTask = RunInput.pick({
  request: true,
  userId: true,
  context: true,
  attachments: true,
  stubs: true,
  source: true,
  budget: true,
  locale: true,
  plan: true,
}).extend({
  id: Id,
  /** Whose task it is, where the eval names no agent. */
  agentId: Id.optional(),
  contract: SuccessContract.refine(
    (contract) => clausesIn(contract).length > 0,
    "give it acceptance or deliverables, or nothing could verify the task",
  ),
  /** The name of the agent's route that should be taken, or the kind of route. */
  route: Id.optional(),
  /** The requests of the conversation's earlier turns, oldest first. Each is run before the task's own. */
  history: z.array(Message).max(MAX_EARLIER_TURNS).optional(),
  approvals: ApprovalDecision.shape.decision.optional(),
});
export type EvalTask = z.infer<typeof EvalTask>;

const EvalFile = z.strictObject({
  tasks: z.array(EvalTask).min(1, "give at least one task").superRefine(withUniqueIds),
});

export function parseTasks(content: Uint8Array, file: string): EvalTask[] {
  const { tasks } = parseDocument(EvalFile, content, file);
  const written = parseDocument(z.object({ tasks: z.array(z.unknown()) }), content, file).tasks;
  // Elsewhere null counts as absent. Here, taking out the last stub would then let every write run.
  return tasks.map((task, index) => {
    const raw = written[index];
    return isRecord(raw) && raw.stubs === null ? { ...task, stubs: {} } : task;
  });
}

/** The line of a task, or of one of its fields. */
export type LineOf = (task: EvalTask, ...field: string[]) => number | undefined;

export function linesOf(content: Uint8Array, tasks: EvalTask[]): LineOf {
  return (task, ...field) =>
    lineAt(documentText(content, "The file"), ["tasks", tasks.indexOf(task), ...field]);
}

/** In one folder, a task's second run would pass on the work of its first. */
export function checkIsolation(tasks: EvalTask[]): void {
  const shared = tasks.find(({ source, contract }) => !source && clausesIn(contract).some(usesFolder));
  if (!shared) return;
  throw new SuretyError(
    "invalid_input",
    `Task "${shared.id}" checks files, so one of its runs could pass on another's work. Give it a source, or pass --share-folder.`,
  );
}
