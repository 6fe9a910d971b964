import { useRef } from "preact/hooks";
import type { RunSummary } from "#contracts";
import { go, hrefOf, type Route } from "../shell/route.ts";
import { useScope, useSession } from "../shell/session.ts";
import { agentName, count, duration, legible } from "../ui/format.ts";
import { useKeys } from "../ui/keys.ts";
import { useLoad, useSettled } from "../ui/load.ts";
import { Ago, Badge } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useTitle } from "../ui/title.ts";
import { Filters, searchOf } from "./filters.tsx";

const PAGE = 100;

export function RunsPage({ query }: { query: Route["query"] }) {
  useTitle("Runs");
  const { client } = useSession();
  const table = useRef<HTMLTableElement>(null);
  const maySubmit = useScope("submit");
  const asked = useSettled(query);
  const page = useLoad(async () => client.list({ ...searchOf(asked), limit: PAGE }), [asked], {
    everyMs: 3000,
  });

  function step(by: number) {
    const links = [...(table.current?.querySelectorAll("a") ?? [])];
    links[Math.max(0, links.findIndex((link) => link === document.activeElement) + by)]?.focus();
  }
  useKeys({ j: () => step(1), k: () => step(-1) });

  return (
    <main class="page">
      <header>
        <h1>Runs</h1>
        {maySubmit && (
          <a class="button primary" href="#/new">
            New run
          </a>
        )}
      </header>
      <Filters query={query} />
      <Loaded from={page}>
        {({ runs, next }) => {
          return (
            <>
              {runs.length > 0 && (
                <table ref={table} class="runs">
                  <Heading />
                  <tbody>
                    {runs.map((run) => (
                      <Row key={run.runId} run={run} />
                    ))}
                  </tbody>
                </table>
              )}
              {runs.length === 0 && <NoRuns isFiltered={Object.values(query).some(Boolean)} />}
              <div class="actions">
                {query.after && <a href={hrefOf("runs", { ...query, after: undefined })}>Newest runs</a>}
                {next && <a href={hrefOf("runs", { ...query, after: next })}>Older runs</a>}
              </div>
            </>
          );
        }}
      </Loaded>
    </main>
  );
}

function NoRuns({ isFiltered }: { isFiltered: boolean }) {
  const maySubmit = useScope("submit");
  return isFiltered ? (
    <Empty title="No run matches">
      <button onClick={() => go("runs")}>Clear the filters</button>
    </Empty>
  ) : (
    <Empty title="No runs yet">
      {maySubmit && (
        <p>
          <a href="#/new">Start one here</a>, or from a terminal with <code>surety run "your request"</code>.
        </p>
      )}
    </Empty>
  );
}

function Heading() {
  return (
    <thead>
      <tr>
        <th>Status</th>
        <th>Request</th>
        <th class="wide-only">Agent</th>
        <th class="wide-only">User</th>
        <th class="number wide-only">Events</th>
        <th class="number wide-only">Took</th>
        <th class="number wide-only">Started</th>
      </tr>
    </thead>
  );
}

function Row({ run }: { run: RunSummary }) {
  const { runId, status, outcome, setAside, sleep, asks, unknownTools } = run;
  return (
    <tr>
      <td title={setAside}>
        <Badge of={outcome ?? (setAside ? "set_aside" : sleep ? "sleeping" : status)} />
      </td>
      <td>
        <div class="row">
          {run.parentRunId && <span class="tag">child</span>}
          <a class="line" href={hrefOf(`runs/${runId}`)}>
            {legible(run.title) || runId}
          </a>
          {sleep?.until && (
            <span class="tag wide-only">
              wakes <Ago at={sleep.until} />
            </span>
          )}
          {asks > 0 && <span class="tag warn">needs you</span>}
          {unknownTools.length > 0 && <span class="tag warn">unknown effect</span>}
        </div>
      </td>
      <td class="muted wide-only">{agentName(run.agent)}</td>
      <td class="muted wide-only">{legible(run.userId)}</td>
      <td class="muted number wide-only">{count(run.seq)}</td>
      <td class="muted number wide-only">{outcome && duration(run.updatedAt - run.createdAt)}</td>
      <td class="muted number wide-only">
        <Ago at={run.createdAt} />
      </td>
    </tr>
  );
}
