import { useRef, useState } from "preact/hooks";
import { RunStatus, type RunSummary, type RunsQuery } from "#contracts";
import { go, hrefOf, type Route, setQuery } from "../shell/route.ts";
import { useSession } from "../shell/session.ts";
import { agentName, count, duration, legible } from "../ui/format.ts";
import { useKeys } from "../ui/keys.ts";
import { useLoad, useSettled } from "../ui/load.ts";
import { Ago, Badge, Switch } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useTitle } from "../ui/title.ts";

const PAGE = 100;
const FIELDS = { agentId: "Agent", userId: "User", conversationId: "Conversation" };

export function RunsPage({ query }: { query: Route["query"] }) {
  useTitle("Runs");
  const { client } = useSession();
  const search = useRef<HTMLInputElement>(null);
  const table = useRef<HTMLTableElement>(null);
  const status = RunStatus.safeParse(query.status).data;
  const asked: RunsQuery = {
    status,
    agentId: useSettled(query.agentId?.trim()),
    userId: useSettled(query.userId?.trim()),
    conversationId: useSettled(query.conversationId?.trim()),
    after: query.after,
    limit: PAGE,
  };
  const page = useLoad(() => client.list(asked), Object.values(asked), { everyMs: 3000 });
  const [text, setText] = useState("");
  const isFiltered = text !== "" || Object.values(query).some(Boolean);

  function step(by: number) {
    const links = [...(table.current?.querySelectorAll("a") ?? [])];
    links[Math.max(0, links.findIndex((link) => link === document.activeElement) + by)]?.focus();
  }
  useKeys({ "/": () => search.current?.focus(), j: () => step(1), k: () => step(-1) });

  return (
    <main class="page">
      <header>
        <h1>Runs</h1>
        <a class="button primary" href="#/new">
          New run
        </a>
      </header>
      <div class="filters">
        <Switch
          label="Status"
          choices={["all", ...RunStatus.options]}
          chosen={status ?? "all"}
          onChoose={(chosen) => setQuery({ status: chosen === "all" ? undefined : chosen, after: undefined })}
        />
        {Object.entries(FIELDS).map(([name, label]) => (
          <input
            key={name}
            aria-label={label}
            placeholder={label}
            value={query[name] ?? ""}
            onInput={(event) => setQuery({ [name]: event.currentTarget.value, after: undefined })}
          />
        ))}
        <input
          ref={search}
          class="grow"
          type="search"
          aria-label="Filter this page"
          placeholder="Request, id or outcome, on this page"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </div>
      <Loaded from={page}>
        {({ runs, next }) => {
          const shown = runs.filter((run) => mentions(run, text));
          return (
            <>
              {shown.length > 0 && (
                <table ref={table} class="runs">
                  <Heading />
                  <tbody>
                    {shown.map((run) => (
                      <Row key={run.runId} run={run} />
                    ))}
                  </tbody>
                </table>
              )}
              {shown.length === 0 && (
                <NoRuns clear={isFiltered ? () => (setText(""), go("runs")) : undefined} />
              )}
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

function mentions({ title, runId, outcome }: RunSummary, text: string): boolean {
  return [title, runId, outcome].join(" ").toLowerCase().includes(text.trim().toLowerCase());
}

function NoRuns({ clear }: { clear: (() => void) | undefined }) {
  return clear ? (
    <Empty title="No run matches">
      <button onClick={clear}>Clear the filters</button>
    </Empty>
  ) : (
    <Empty title="No runs yet">
      <p>
        <a href="#/new">Start one here</a>, or from a terminal with <code>surety run "your request"</code>.
      </p>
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
        <th class="number">Started</th>
      </tr>
    </thead>
  );
}

function Row({ run }: { run: RunSummary }) {
  const { runId, status, outcome, setAside, asks, unknownTools } = run;
  return (
    <tr>
      <td title={setAside}>
        <Badge of={outcome ?? (setAside ? "set_aside" : status)} />
      </td>
      <td>
        <div class="row">
          {run.parentRunId && <span class="tag">child</span>}
          <a class="line" href={hrefOf(`runs/${runId}`)}>
            {legible(run.title) || runId}
          </a>
          {asks > 0 && <span class="tag warn">needs you</span>}
          {unknownTools.length > 0 && <span class="tag warn">unknown effect</span>}
        </div>
      </td>
      <td class="muted wide-only">{agentName(run.agent)}</td>
      <td class="muted wide-only">{legible(run.userId)}</td>
      <td class="muted number wide-only">{count(run.seq)}</td>
      <td class="muted number wide-only">{outcome && duration(run.updatedAt - run.createdAt)}</td>
      <td class="muted number">
        <Ago at={run.createdAt} />
      </td>
    </tr>
  );
}
