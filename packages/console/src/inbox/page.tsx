import { useState } from "preact/hooks";
import { AskCard } from "../asks/cards.tsx";
import { titleOf } from "../run/describe.ts";
import { hrefOf } from "../shell/route.ts";
import { useSession } from "../shell/session.ts";
import { agentName } from "../ui/format.ts";
import { changes, useLoad } from "../ui/load.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { Steady } from "../ui/steady.tsx";
import { useTitle } from "../ui/title.ts";
import { Inbox } from "./inbox.ts";

const PAGE = 50;

export function InboxPage() {
  useTitle("Inbox");
  const { client } = useSession();
  const [inbox] = useState(() => new Inbox(client));
  const [wanted, setWanted] = useState(PAGE);
  const loaded = useLoad(() => inbox.refresh(wanted), [inbox], { everyMs: 3000 });

  function showMore() {
    setWanted(wanted + PAGE);
    changes.value++;
  }
  function clear() {
    inbox.clearAnswered();
    changes.value++;
  }

  return (
    <main class="inbox">
      <Steady class="narrow">
        <header class="row">
          <h1 class="grow">Inbox</h1>
          <button disabled={inbox.answered.length === 0} onClick={clear}>
            Clear the answered
          </button>
        </header>
        <Loaded from={loaded}>
          {({ items, hasMore }) => (
            <>
              {items.length === 0 && (
                <Empty title="Nothing waits for you">
                  <p>Calls to approve, agents' questions and effects of unknown outcome appear here.</p>
                </Empty>
              )}
              {items.map(({ ask, history }) => (
                <div key={ask.id} class="waiting">
                  <div class="row">
                    <a class="line" href={hrefOf(`runs/${ask.runId}`)}>
                      {titleOf(history.latest)}
                    </a>
                    <small class="line grow number">{agentName(history.latest.input.agent)}</small>
                  </div>
                  <AskCard ask={ask} history={history} />
                </div>
              ))}
              {hasMore && <button onClick={showMore}>Show more</button>}
            </>
          )}
        </Loaded>
      </Steady>
    </main>
  );
}
