import { event, ROOT_TASK } from "#contracts";
import { openSecrets } from "#runtime";
import { dueWork, preview } from "#state";
import { EVIDENCE, finished, given, history, NOW, opened } from "#state/story";
import { finalizerHandlers } from "./handlers.ts";

/* Given a run's events, when the finalizer does its work and its calls are answered, then it has decided. */

export const clause = (id, check = { kind: "command", run: id }, more?) => ({
  id,
  source: "caller",
  check,
  ...more,
});
export const contract = (clauses, guards = []) =>
  event("contract.extended", { source: "caller", clauses, guards });
export const answered = (text = "Done.", taskId = ROOT_TASK) => event("candidate.proposed", { taskId, text });

/** A run with these clauses, whose model has just given its answer. */
export const proposed = (clauses, input?) => [opened(input), contract(clauses), answered()];

/** Results for the finalizer's calls. */
export const PASSES = { verdict: { passed: true, detail: "it exits with 0" }, evidence: [EVIDENCE] };
export const FAILS = {
  verdict: { passed: false, detail: "it exits with 1" },
  facts: { exitCode: 1 },
  observation: "1 test failed",
};
export const scanned = (found?) => ({
  evidence: [EVIDENCE],
  facts: {
    snapshot: "now",
    changedFiles: 1,
    violations: [],
    disturbed: [],
    strays: [],
    deliverables: [],
    ...found,
  },
});

/**
 * Lets the finalizer work until it has nothing more to do. `results` answer its calls by clause or tool, and
 * a list answers them in turn. A call or a judgement without an entry stays open.
 */
export async function finalize(events, results = {}, { definition = {}, others = [] } = {}) {
  const runtime = {
    clock: { now: () => NOW },
    newId: () => "id",
    agentOf: async () => ({ definition, tools: [] }),
    runs: {
      load: async ({ runId }) => others.find((other) => other.runId === runId),
      history: async () => history(events),
    },
  };
  const handlers = finalizerHandlers(runtime, openSecrets());
  const [decisions, asked] = [[], []];
  let run = given(events);

  function respond({ type, data }) {
    if (type === "judgement.requested") {
      asked.push(...data.clauseIds);
      const verdicts = data.clauseIds.map((clauseId) => ({ clauseId, ...results[clauseId]?.verdict }));
      const judgement = event("judgement.given", { taskId: data.taskId, verdicts, evidence: [EVIDENCE] });
      return data.clauseIds.every((id) => results[id]) ? judgement : [];
    }
    if (type !== "tool.requested") return [];
    const name = data.clauseId ?? data.tool;
    const turn = asked.filter((earlier) => earlier === name).length;
    asked.push(name);
    const result = Array.isArray(results[name]) ? results[name][turn] : results[name];
    return result ? finished({ callId: data.callId, taskId: data.taskId, ...result }) : [];
  }

  for (let work; (work = dueWork(run).find(({ mailbox }) => mailbox === "finalizer")); ) {
    const decision = await handlers[work.kind](run, work.subject);
    if (decision.events.length === 0) break;
    decisions.push(decision);
    run = preview(run, [...decision.events, ...decision.events.flatMap(respond)], NOW);
  }
  const written = decisions.flatMap((decision) => decision.events);
  const last = (type) => written.findLast((candidate) => candidate.type === type)?.data;
  const rulings = (last("run.finished")?.result.validation ?? last("validation.failed")?.results ?? []).map(
    ({ clauseId, status }) => [clauseId, status],
  );
  return { run, result: run.result, asked, decisions, last, statuses: Object.fromEntries(rulings) };
}
