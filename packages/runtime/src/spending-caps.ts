import { type Model, sumUsage, type Workspace } from "#contracts";
import type { Environment } from "./actor/environment.ts";
import { dayOf } from "./ports/index.ts";

/** How old a workspace's spend may be when it is held against its caps. */
const FRESH_MS = 1_000;

type Spend = { day: number; month: number };

/** The config's `maxCostUsd` of each workspace. Both methods give a sentence if a cap forbids a model request. */
export class SpendingCaps {
  readonly #env: Pick<Environment, "store" | "clock">;
  readonly #caps: Map<string, Partial<Spend>>;
  readonly #spends = new Map<string, { readAt: number; spend: Promise<Spend> }>();

  constructor(env: Pick<Environment, "store" | "clock">, workspaces: Record<string, Workspace> = {}) {
    this.#env = env;
    this.#caps = new Map(
      Object.entries(workspaces).flatMap(([id, { maxCostUsd: caps }]) =>
        caps && (caps.day ?? caps.month) !== undefined ? [[id, caps]] : [],
      ),
    );
  }

  unpriced(workspaceId: string, models: readonly Model[]): string | undefined {
    const model = this.#caps.has(workspaceId) ? models.find(({ prices }) => !prices) : undefined;
    return (
      model &&
      `The spending cap of workspace "${workspaceId}" can't be enforced, because the model "${model.id}" has no prices. Give it prices, or remove the cap.`
    );
  }

  async reached(workspaceId: string): Promise<string | undefined> {
    const caps = this.#caps.get(workspaceId);
    if (!caps) return undefined;
    const spend = await this.#spendOf(workspaceId);
    const period = (["month", "day"] as const).find((each) => spend[each] >= (caps[each] ?? Infinity));
    return (
      period &&
      `Workspace "${workspaceId}" has reached its cap of $${caps[period]} a ${period}. Wait for the next ${period} in UTC, or raise its maxCostUsd.${period} in the config.`
    );
  }

  #spendOf(workspaceId: string): Promise<Spend> {
    const now = this.#env.clock.now();
    const known = this.#spends.get(workspaceId);
    if (known && Math.abs(now - known.readAt) < FRESH_MS) return known.spend;

    const spend = this.#read(workspaceId, dayOf(now));
    this.#spends.set(workspaceId, { readAt: now, spend });
    spend.catch(() => this.#spends.delete(workspaceId));
    return spend;
  }

  async #read(workspaceId: string, today: string): Promise<Spend> {
    const { usage } = this.#env.store;
    await usage.catchUp();
    const period = { from: `${today.slice(0, 7)}-01`, to: today };
    const days = await usage.report({ workspaceId, groupBy: "day", ...period, evals: true, limit: 31 });
    return { day: days.find(({ key }) => key === today)?.costUsd ?? 0, month: sumUsage(days).costUsd };
  }
}
