import { argumentsFit, CONFIRM, fits, type Identity, type PolicyRule, valueAt } from "#contracts";
import { rootRunIdOf, runScopeOf } from "#state";
import { askUserCode, type Job } from "../attempt/job.ts";
import { redoesAWrite } from "../attempt/repeat.ts";
import { riskFromOtherTurns } from "./other-turns.ts";
import { stubsOf } from "./stubs.ts";
import { WAITS_OF_TASKS } from "./wait-tools.ts";

export type Ruling = { decision: PolicyRule["decision"]; reason: string; approver?: "user" };

const ALLOWED: Ruling = { decision: "allow", reason: "" };

const RISKS = {
  unknown: (tool: string) => `a call of ${tool} may or may not have taken effect`,
  open: (tool: string) => `a call of ${tool} is still under way`,
  failed: (tool: string) => `work that did not complete has called ${tool} already`,
};

/** The strictest of the workspace's policy, the agent's, the tool's own rule and the gates against repeating an effect. */
export async function rulingOn(job: Job): Promise<Ruling> {
  const { executor, run, agent, call, tool, args } = job;
  if (tool.name === CONFIRM) return { decision: "ask", reason: String(valueAt(args, "question")) };
  if (call.origin === "runtime" || WAITS_OF_TASKS.includes(tool)) return ALLOWED;

  const scope = runScopeOf(run);
  const rulings = [executor.workspaces[run.workspaceId]?.policy, agent.definition.policy].map((rules = []) =>
    applyRules(rules, scope, tool.name, args),
  );
  if (await followsUnknownEffect(job)) {
    const reason = `An earlier call of ${tool.name} may or may not have taken effect. This one could repeat it.`;
    rulings.unshift({ decision: "ask", reason });
  }
  if (await redoesAWrite(job)) {
    const reason = `Work that failed or was superseded has called ${tool.name} already. This call could repeat that.`;
    rulings.push({ decision: "ask", reason });
  }
  const mayWrite = !tool.confined && tool.effect(args) !== "read";
  const risk = mayWrite && (await riskFromOtherTurns(executor.runtime, run, tool.name));
  if (risk) {
    const reason = `In another turn of this conversation, ${RISKS[risk](tool.name)}. This call could repeat that.`;
    rulings.push({ decision: "ask", reason });
  }
  if (await askUserCode(job, `the approval rule of ${tool.name}`, () => tool.needsApproval(args, scope)))
    rulings.push({ decision: "ask", reason: `${tool.name} asks for approval.`, approver: tool.approver });
  if (writesInFork(job)) {
    const reason = `This is a fork of run ${run.input.fork?.runId}, which may have made this write already.`;
    rulings.push({ decision: "ask", reason });
  }
  return (
    rulings.find(({ decision }) => decision === "deny") ??
    rulings.find(({ decision, approver }) => decision === "ask" && !approver) ??
    rulings.find(({ decision }) => decision === "ask") ??
    ALLOWED
  );
}

/** A check in the sandbox leaves nothing that counts. */
function writesInFork({ run, call, tool, args }: Job): boolean {
  if (stubsOf({ run, call })) return false;
  return !!run.input.fork && tool.effect(args) !== "read" && !(call.origin === "check" && tool.confined);
}

async function followsUnknownEffect({ executor, run, tool }: Job): Promise<boolean> {
  if (run.unknown.some((effect) => effect.tool === tool.name)) return true;
  if (!run.input.parent && run.counts.children === 0) return false;
  const filter = {
    workspaceId: run.workspaceId,
    rootRunId: rootRunIdOf(run),
    needs: "resolution",
    limit: 1_000,
  } as const;
  const tree = await executor.runtime.store.log.list(filter);
  return tree.some(({ unknownTools }) => unknownTools.includes(tool.name));
}

/** The first rule that applies decides. */
export function applyRules(rules: readonly PolicyRule[], who: Identity, tool: string, args: unknown): Ruling {
  const rule = rules.find(
    (rule) =>
      fits(rule.tool ?? "*", tool) &&
      fits(rule.workspace ?? "*", who.workspaceId) &&
      fits(rule.user ?? "*", who.userId) &&
      argumentsFit(rule.arguments, (path) => valueAt(args, path)),
  );
  return rule ? { decision: rule.decision, reason: rule.reason ?? `A policy rule covers ${tool}.` } : ALLOWED;
}
