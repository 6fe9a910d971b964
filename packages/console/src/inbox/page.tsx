import { useState } from "preact/hooks";
import type { Client, RunSummary } from "#client";
import { History } from "../run/history.ts";
import { hrefOf } from "../shell/route.ts";
import { useSession } from "../shell/session.ts";
import { agentName, legible } from "../ui/format.ts";
import { useLoad } from "../ui/load.ts";
import { Ago } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useTitle } from "../ui/title.ts";
import { Asks } from "./asks.tsx";
import { runsInNeed } from "./needs.ts";

/** Questions and unknown effects are in each run's log. Only what is new in it is fetched. */
async function catchUp(client: Client, histories: Map<string, History>, { runId, seq }: RunSummary) {
  const history = histories.get(runId) ?? new History();
  histories.set(runId, history);
  const after = history.events.length;
  for (const event of after < seq ? await client.events(runId, { after }) : []) history.add(event);
  return history;
}

export function InboxPage() {
  useTitle("Inbox");
  const { client } = useSession();
  const [histories] = useState(() => new Map<string, History>());

  async function loadInbox() {
    const { runs, more } = await runsInNeed(client);
    const items = runs.map(async (summary) => ({
      summary,
      history: await catchUp(client, histories, summary),
    }));
    return { items: await Promise.all(items), more };
  }

  return (
    <main class="page narrow">
      <header>
        <h1>Inbox</h1>
      </header>
      <Loaded from={useLoad(loadInbox, [client], { everyMs: 3000 })}>
        {({ items, more }) => (
          <>
            {items.length === 0 && (
              <Empty title="Nothing waits for you">
                <p>Calls to approve, agents' questions and effects of unknown outcome appear here.</p>
              </Empty>
            )}
            {items.map(({ summary: { runId, title, agent, updatedAt }, history }) => (
              <section key={runId} class="waiting">
                <header class="row">
                  <a class="line" href={hrefOf(`runs/${runId}`)}>
                    {legible(title) || runId}
                  </a>
                  <span class="grow" />
                  <small>
                    {agentName(agent)} · <Ago at={updatedAt} />
                  </small>
                </header>
                <Asks history={history} run={history.stateAt(history.events.length)} isLatest />
              </section>
            ))}
            {more && <p class="muted">Older runs may wait too. They appear as these are dealt with.</p>}
          </>
        )}
      </Loaded>
    </main>
  );
}
