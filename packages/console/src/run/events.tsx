import { useState } from "preact/hooks";
import type { Moment } from "../history.ts";
import { type Route, setQuery } from "../shell/route.ts";
import { useScope } from "../shell/session.ts";
import { count, duration } from "../ui/format.ts";
import { useKeys } from "../ui/keys.ts";
import { Budget } from "./budget.tsx";
import { ForkDialog } from "./fork.tsx";
import { Inspector } from "./inspector/inspector.tsx";
import type { LiveRun } from "./live.ts";
import { Overview } from "./overview/overview.tsx";
import { Slider } from "./slider.tsx";
import { Timeline } from "./timeline.tsx";

const select = (at: number | undefined) => setQuery({ view: "events", at });

/** Without `at` in the address, it shows the latest event and moves on with the run. */
export function Events({ history, drafts, query }: LiveRun & { query: Route["query"] }) {
  const last = history.events.length;
  const at = Number(query.at);
  const selected = at ? Math.max(1, Math.min(Math.trunc(at), last)) : undefined;
  const run = history.stateAt(selected ?? last);
  const moment: Moment = { history, run, isLatest: run.seq === last };
  const [forkAt, setForkAt] = useState<number>();
  const mayFork = useScope("submit") && !run.input.parent;
  const fork = () => setForkAt(mayFork ? run.seq : undefined);
  useKeys({ l: () => select(undefined), f: fork });

  return (
    <>
      <div class={`scrubber ${moment.isLatest ? "" : "past"}`}>
        <Slider {...moment} onMove={select} />
        <span class="position">
          {`Event ${count(run.seq)} of ${count(last)}`}
          <span class="muted wide-only">{` · ${duration(history.eventAt(run.seq).at - history.eventAt(1).at)}`}</span>
        </span>
        <button disabled={!selected} onClick={() => select(undefined)}>
          {history.latest.result ? "Latest" : "Follow live"}
        </button>
        {mayFork && <button onClick={fork}>Fork from here</button>}
      </div>
      <div class="panes">
        <Timeline {...moment} query={query} selected={selected} onSelect={select} />
        <Overview {...moment} drafts={drafts} />
        <aside aria-label="Details" tabIndex={0}>
          <Budget run={run} />
          <Inspector {...moment} selected={selected} />
        </aside>
      </div>
      {forkAt && <ForkDialog history={history} at={forkAt} onClose={() => setForkAt(undefined)} />}
    </>
  );
}
