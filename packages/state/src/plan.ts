import { isRecord } from "#base";
import { type Agent, BUDGET_LIMITS, type Budget, type Task, toolOf } from "#contracts";
import { ungrantedTool } from "./checks.ts";

/** Why these tasks can't be a plan of this agent, each by name. */
export function planProblems(tasks: readonly Task[], agent: Agent): string[] {
  const ids = new Set(tasks.map((task) => task.id));
  const problems = tasks.flatMap((task) =>
    problemsOf(task, ids, agent).map((problem) => `task "${task.id}" ${problem}`),
  );
  const cycle = findCycle(tasks);
  if (cycle) problems.push(`the tasks depend on each other in a cycle: ${cycle.join(" → ")}`);
  return problems;
}

function problemsOf(task: Task, ids: Set<string>, agent: Agent): string[] {
  const problems = (task.dependsOn ?? [])
    .filter((id) => !ids.has(id))
    .map((id) => `depends on the unknown task "${id}"`);
  for (const id of new Set(task.kind === "tool" ? outputsIn(task.arguments) : [])) {
    if (!task.dependsOn?.includes(id))
      problems.push(`takes the output of "${id}", which is not in its dependsOn`);
  }
  const delegate = task.kind === "agent" ? task.agentId : undefined;
  if (delegate && !agent.definition.planning?.allowAgents?.includes(delegate)) {
    problems.push(`is given to "${delegate}", which is not among the allowAgents of "${agent.id}"`);
  }
  const tools = (task.acceptance ?? []).flatMap(({ check }) => ungrantedTool(agent, check) ?? []);
  if (task.kind === "tool" && !toolOf(agent, task.tool)) tools.push(task.tool);
  problems.push(...tools.map((tool) => `needs the tool "${tool}", which agent "${agent.id}" doesn't have`));
  if (task.acceptance?.some((clause) => clause.failsFirst)) {
    problems.push("has a failsFirst clause, which belongs in the run's contract");
  }
  return problems;
}

/** The tasks that these arguments name with `$output`. */
function outputsIn(args: unknown): string[] {
  if (isRecord(args) && typeof args.$output === "string") return [args.$output];
  return isRecord(args) || Array.isArray(args) ? Object.values(args).flatMap(outputsIn) : [];
}

/** The limits for which these tasks ask more than the budget has. */
export function overdrafts(tasks: readonly Task[], budget: Budget): string[] {
  return BUDGET_LIMITS.flatMap((limit) => {
    const asked = tasks.reduce((sum, task) => sum + (task.budget?.[limit] ?? least(task, limit)), 0);
    const left = budget[limit] ?? Infinity;
    return asked > left ? [`the tasks need ${asked} of ${limit}, and the budget has ${left}`] : [];
  });
}

function least(task: Task, limit: keyof Budget): number {
  return limit === (task.kind === "agent" ? "maxModelCalls" : "maxToolCalls") ? 1 : 0;
}

/** Tasks in an order in which each follows its dependencies. Those in a cycle, or behind one, are left out. */
export function inDependencyOrder(tasks: readonly Task[]): Task[] {
  const ids = new Set(tasks.map((task) => task.id));
  const awaited = new Map(tasks.map((task) => [task, new Set(task.dependsOn?.filter((id) => ids.has(id)))]));
  const dependents = new Map<string, Task[]>(tasks.map((task) => [task.id, []]));
  for (const [task, dependencies] of awaited) for (const id of dependencies) dependents.get(id)?.push(task);

  const ordered = tasks.filter((task) => awaited.get(task)?.size === 0);
  for (const { id } of ordered) {
    for (const dependent of dependents.get(id) ?? []) {
      awaited.get(dependent)?.delete(id);
      if (awaited.get(dependent)?.size === 0) ordered.push(dependent);
    }
  }
  return ordered;
}

function findCycle(tasks: readonly Task[]): string[] | undefined {
  const stuck = new Map(tasks.map((task) => [task.id, task]));
  for (const { id } of inDependencyOrder(tasks)) stuck.delete(id);
  const path: string[] = [];
  for (
    let [id] = stuck.keys();
    id !== undefined;
    id = stuck.get(id)?.dependsOn?.find((next) => stuck.has(next))
  ) {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    path.push(id);
  }
  return undefined;
}
