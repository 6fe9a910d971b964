import { parseUserData } from "#base";
import { sumUsage, UsageGroup, type UsageTotals } from "#contracts";
import { withReadingClient } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";
import { note, printJson, printTable } from "../terminal.ts";
import { dollars, figure } from "../words.ts";

type Flags = ClientFlags & { by: string; from?: string; to?: string; evals?: boolean };

export async function usage(flags: Flags): Promise<void> {
  const { from, to, evals } = flags;
  const groupBy = parseUserData(UsageGroup, flags.by, "--by");
  const rows = await withReadingClient(flags, (client) => client.usage({ groupBy, from, to, evals }));
  if (flags.json) return printJson({ usage: rows });
  if (rows.length === 0) return note("There is no such usage.");

  const total = cellsOf(sumUsage(rows));
  // A run may ask several models.
  if (groupBy === "model") total[0] = "";
  printTable(
    [groupBy.toUpperCase(), "RUNS", "INPUT TOKENS", "OUTPUT TOKENS", "COST"],
    [...rows.map((row) => [row[groupBy] ?? "(erased)", ...cellsOf(row)]), ["(total)", ...total]],
  );
}

function cellsOf({ runs, inputTokens, outputTokens, costUsd }: UsageTotals): string[] {
  return [...[runs, inputTokens, outputTokens].map(figure), dollars(costUsd)];
}
