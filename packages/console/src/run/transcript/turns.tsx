import { useState } from "preact/hooks";
import type { Client, RunSummary } from "#client";
import type { RunsQuery } from "#contracts";
import type { RunState } from "#state";
import { History } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { useSession } from "../../shell/session.ts";
import { legible } from "../../ui/format.ts";
import { useLoad } from "../../ui/load.ts";
import { Badge } from "../../ui/parts.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Entries } from "./entries.tsx";

const TURNS_AT_ONCE = 5;

/** The turns that share this run's history, from the nearest one outward. */
async function neighbours(
  client: Client,
  { runId, input }: RunState,
  query: RunsQuery,
): Promise<RunSummary[]> {
  const { conversationId, shared, userId, parent } = input;
  if (!conversationId || parent) return [];
  const { runs } = await client.list({
    ...query,
    conversationId,
    userId: shared ? undefined : userId,
    after: runId,
  });
  return runs.filter(({ parentRunId }) => !parentRunId);
}

export function EarlierTurns({ run }: { run: RunState }) {
  const { client } = useSession();
  const [wanted, setWanted] = useState(TURNS_AT_ONCE);
  const turns = useLoad(() => neighbours(client, run, { limit: 1000 }), [run.runId]).value ?? [];
  return (
    <>
      {turns.length > wanted && (
        <button onClick={() => setWanted(wanted + TURNS_AT_ONCE)}>Show earlier turns</button>
      )}
      {turns
        .slice(0, wanted)
        .toReversed()
        .map((turn) => (
          <EarlierTurn key={turn.runId} {...turn} />
        ))}
    </>
  );
}

function EarlierTurn({ runId, outcome, status }: RunSummary) {
  const { client } = useSession();
  const [history] = useState(() => new History());
  const mayChange =
    history.events.length === 0 || !history.latest.result || history.latest.unknown.length > 0;
  const loaded = useLoad(() => history.catchUp(client, runId), [runId], {
    everyMs: mayChange ? 3000 : undefined,
  });
  return (
    <Loaded from={loaded}>
      {({ latest }) => (
        <>
          <Entries history={history} />
          <p class="row turn-end">
            <Badge of={latest.result?.outcome ?? outcome ?? status} />
            <a href={hrefOf(`runs/${runId}`)}>Open this turn</a>
          </p>
        </>
      )}
    </Loaded>
  );
}

export function NextTurn({ run }: { run: RunState }) {
  const { client } = useSession();
  const later = useLoad(() => neighbours(client, run, { oldestFirst: true }), [run.runId], { everyMs: 5000 });
  const next = later.value?.[0];
  if (!next) return null;
  return (
    <a class="line" href={hrefOf(`runs/${next.runId}`)}>
      {legible(`Next turn: ${next.title}`)}
    </a>
  );
}
