import { sumUsage, USAGE_GROUPS, type UsageGroup, type UsageRow, type UsageTotals } from "#contracts";
import { type Route, setQuery } from "../shell/route.ts";
import { useSession } from "../shell/session.ts";
import { count, dollars, legible } from "../ui/format.ts";
import { useLoad, useSettled } from "../ui/load.ts";
import { Switch } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useTitle } from "../ui/title.ts";

const SHOWN = 200;

export function UsagePage({ query }: { query: Route["query"] }) {
  useTitle("Usage");
  const { client, me } = useSession();
  const groups = [...USAGE_GROUPS.filter((group) => me.operator || group !== "workspace"), "label" as const];
  const by = groups.find((group) => group === query.by) ?? "day";
  const label = useSettled(query.label?.trim() ?? "");
  const groupBy = by === "label" ? (`label.${label}` as const) : by;
  const { from = `${new Date().toISOString().slice(0, 7)}-01`, to, evals } = query;

  const usage = useLoad(
    async () => (groupBy === "label." ? [] : client.usage({ groupBy, from, to, evals: evals === "true" })),
    [groupBy, from, to, evals],
    { everyMs: 30_000 },
  );
  const bound = (name: string, label: string, value = "") => ({
    "aria-label": label,
    value,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setQuery({ [name]: currentTarget.value }),
  });

  return (
    <main class="page narrow">
      <header>
        <h1>Usage</h1>
      </header>
      <search class="filters">
        <div>
          <Switch
            label="Group by"
            choices={groups}
            chosen={by}
            onChoose={(chosen) => setQuery({ by: chosen })}
          />
          {by === "label" && (
            <input {...bound("label", "Label", query.label)} placeholder="The label's name" />
          )}
        </div>
        <div>
          <label class="row muted">
            From <input {...bound("from", "From, in UTC", from)} type="date" />
          </label>
          <label class="row muted">
            To <input {...bound("to", "To, in UTC", to)} type="date" />
          </label>
          <label class="row muted">
            <input
              type="checkbox"
              checked={evals === "true"}
              onChange={({ currentTarget }) =>
                setQuery({ evals: currentTarget.checked ? "true" : undefined })
              }
            />
            With evals
          </label>
        </div>
      </search>
      <Loaded from={usage}>
        {(rows) =>
          rows.length > 0 ? (
            <Table rows={rows} groupBy={groupBy} />
          ) : (
            <Empty title={groupBy === "label." ? "Name a label" : "Nothing was used in these days"} />
          )
        }
      </Loaded>
    </main>
  );
}

/** The newest days, or the costliest groups, come first. */
function Table({ rows, groupBy }: { rows: UsageRow[]; groupBy: UsageGroup }) {
  const sorted =
    groupBy === "day"
      ? rows.toReversed()
      : rows.toSorted((a, b) => b.costUsd - a.costUsd || b.inputTokens - a.inputTokens);
  return (
    <table class="usage">
      <thead>
        <tr>
          <th>{rows.length > SHOWN ? `${groupBy}, ${SHOWN} of ${count(rows.length)}` : groupBy}</th>
          {["Runs", "Input tokens", "Output tokens", "Cost"].map((heading) => (
            <th key={heading} class="number">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {sorted.slice(0, SHOWN).map((row) => {
          const name = row[groupBy];
          return (
            <tr key={name}>
              <td>{name ? legible(name) : <i class="muted">Erased</i>}</td>
              <Figures {...row} />
            </tr>
          );
        })}
      </tbody>
      <tfoot>
        <tr>
          <td>Total</td>
          {/* A run may ask several models. */}
          <Figures {...sumUsage(rows)} {...(groupBy === "model" && { runs: undefined })} />
        </tr>
      </tfoot>
    </table>
  );
}

function Figures({
  runs,
  inputTokens,
  outputTokens,
  costUsd,
}: Omit<UsageTotals, "runs"> & { runs?: number }) {
  return (
    <>
      <td class="number">{runs !== undefined && count(runs)}</td>
      <td class="number">{count(inputTokens)}</td>
      <td class="number">{count(outputTokens)}</td>
      <td class="number">{dollars(costUsd)}</td>
    </>
  );
}
