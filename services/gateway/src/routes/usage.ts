import { SuretyError } from "#base";
import { MAX_USAGE_PAGE, UsagePage, UsageQuery } from "#contracts";
import { NOBODY, type Runtime } from "#runtime";
import { pageOf, route } from "../http/route.ts";

const CATCH_UP_MS = 5_000;

export const usageRoutes = [
  route({
    name: "getUsage",
    summary: "Sum up runs, tokens and cost, those of purged runs too",
    method: "get",
    path: "/v1/usage",
    access: ["read"],
    query: UsageQuery,
    replies: { 200: { description: "A page of groups, in the order of their names.", json: UsagePage } },
    async handle({ http, runtime, caller, query }) {
      const { groupBy = "day" } = query;
      if (groupBy === "workspace" && !caller.operator)
        throw new SuretyError("forbidden", "Only the operator's key can group by workspace.");
      const workspaceId = groupBy === "workspace" ? undefined : caller.workspaceId;

      await catchUp(runtime);
      const { items, last } = await pageOf(MAX_USAGE_PAGE, (limit) =>
        runtime.store.usage.report({ ...query, workspaceId, groupBy, limit }),
      );
      const usage = items.map(({ key, ...totals }) => ({
        [groupBy]: key === NOBODY ? null : key,
        ...totals,
        // A sum of floats has noise in its last digits.
        costUsd: Number(totals.costUsd.toFixed(9)),
      }));
      return http.json({ usage, next: last?.key });
    },
  }),
];

/** A bill that is too low is worse than none. */
async function catchUp({ store, clock }: Runtime): Promise<void> {
  const until = clock.now() + CATCH_UP_MS;
  while (!(await store.usage.catchUp())) {
    if (clock.now() > until)
      throw new SuretyError(
        "usage_behind",
        "Earlier runs are still being counted. Try again in a few minutes.",
      );
  }
}
