import type { Route } from "../shell/route.ts";
import { Loaded } from "../ui/states.tsx";
import { Events } from "./events.tsx";
import { Heading } from "./heading.tsx";
import { useLiveRun } from "./live.ts";
import { Transcript } from "./transcript/transcript.tsx";

export function RunPage({ runId, query }: { runId: string; query: Route["query"] }) {
  const view = query.at || query.view === "events" ? "events" : "transcript";
  return (
    <Loaded from={useLiveRun(runId)}>
      {(live) => (
        <main class={`run as-${view}`}>
          <Heading history={live.history} view={view} />
          {view === "events" ? <Events {...live} query={query} /> : <Transcript {...live} />}
        </main>
      )}
    </Loaded>
  );
}
