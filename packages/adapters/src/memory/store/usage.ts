import { isEval, type RunEvent, sumUsage, type UsageGroup, type UsageTotals } from "#contracts";
import { dayOf, type RunRow, type Usage } from "#runtime";
import { inheritedCount } from "#state";
import type { Runs, StoredRun } from "./runs.ts";

/** `model` is absent for a run's start, and `isFirst` says whether the run had not asked that model before. */
type Spend = UsageTotals & { day: string; model?: string; isFirst?: boolean };

const NO_TOKENS = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

/** Nothing is purged from memory, so each report is made from the events. */
export function memoryUsage(runs: Runs): Usage {
  return {
    catchUp: async () => true,

    async report({ workspaceId, groupBy, from, to, evals, after, limit }) {
      const groups = new Map<string, UsageTotals>();
      for (const run of runs.values()) {
        const { row } = run;
        if (row.workspaceId !== (workspaceId ?? row.workspaceId) || (isEval(row.labels) && !evals)) continue;
        for (const spend of spendsOf(run)) {
          const key = keyOf(groupBy, row, spend);
          if (key === undefined || spend.day < (from ?? spend.day) || spend.day > (to ?? spend.day)) continue;
          const share = groupBy === "model" ? { ...spend, runs: Number(spend.isFirst) } : spend;
          groups.set(key, sumUsage([groups.get(key) ?? sumUsage([]), share]));
        }
      }
      const compare = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));
      return [...groups]
        .filter(([key]) => after === undefined || compare(key, after) > 0)
        .sort(([a], [b]) => compare(a, b))
        .slice(0, limit)
        .map(([key, totals]) => ({ key, ...totals }));
    },
  };
}

function keyOf(group: UsageGroup, row: RunRow, { day, model }: Spend): string | undefined {
  const labels = Object.entries(row.labels ?? {}).map(([name, value]) => [`label.${name}`, value] as const);
  const keys = { day, model, agent: row.agent.id, user: row.userId, workspace: row.workspaceId };
  return new Map([...Object.entries(keys), ...labels]).get(group);
}

function* spendsOf(run: StoredRun): Generator<Spend> {
  const events = run.events.map((json) => JSON.parse(json) as RunEvent);
  const inherited = inheritedCount(events);
  const requests = new Map<number, Pick<Spend, "model" | "isFirst">>();
  const asked = new Set<string>();

  for (const { type, data, seq, at } of events) {
    if (type === "run.accepted") yield { day: dayOf(at), runs: 1, ...NO_TOKENS };
    if (seq <= inherited) continue;
    if (type === "model.requested") {
      requests.set(data.request, { model: data.model, isFirst: !asked.has(data.model) });
      asked.add(data.model);
    }
    if (type === "model.responded" || type === "model.failed")
      yield { day: dayOf(at), runs: 0, ...NO_TOKENS, ...data.usage, ...requests.get(data.request) };
  }
}
