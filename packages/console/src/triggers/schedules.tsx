import { blocksOf, type ScheduleView, textOf } from "#contracts";
import { hrefOf, type Route } from "../shell/route.ts";
import { useScope, useSession } from "../shell/session.ts";
import { Confirm } from "../ui/confirm.tsx";
import { legible } from "../ui/format.ts";
import { useLoad } from "../ui/load.ts";
import { Ago, Badge, Facts, Section } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";
import { Prose } from "../ui/text.tsx";

export function Schedules({ query: { after } }: { query: Route["query"] }) {
  const { client } = useSession();
  return (
    <Section title="Schedules">
      <Loaded from={useLoad(() => client.schedules.list({ after }), [after], { everyMs: 5000 })}>
        {({ schedules, next }) => (
          <>
            {schedules.length === 0 && (
              <p class="muted">
                There are none. Add one in the config, or with <code>surety schedules</code>.
              </p>
            )}
            {schedules.map((schedule) => (
              <Schedule key={schedule.id} {...schedule} />
            ))}
            {next && <a href={hrefOf("triggers", { after: next })}>More schedules</a>}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Schedule({
  id,
  cron,
  timezone,
  input,
  paused,
  fromConfig,
  next,
  lastTick,
  lastRunId,
}: ScheduleView) {
  const { schedules } = useSession().client;
  return (
    <article class="card" aria-label={`Schedule ${id}`}>
      <header class="row">
        <strong class="line grow">{id}</strong>
        <Badge of={paused ? "paused" : "active"} />
      </header>
      <Facts
        of={{
          Ticks: <code>{legible(`${cron} (${timezone})`)}</code>,
          Request: <Prose text={textOf(blocksOf(input.request))} />,
          Next: paused || !next[0] ? undefined : <Ago at={Date.parse(next[0])} />,
          "Last tick": lastTick && (
            <>
              <Ago at={lastTick.at} />
              {legible(`, ${lastTick.outcome}. ${lastTick.detail ?? ""} `)}
              {lastRunId && <a href={hrefOf(`runs/${lastRunId}`)}>Last run</a>}
            </>
          ),
        }}
      />
      {useScope("submit") && (
        <div class="actions">
          <Confirm
            key={paused}
            verb={paused ? "Resume" : "Pause"}
            question={`${paused ? "Resume" : "Pause"} ${id}?`}
            tone="primary"
            onConfirm={() => (paused ? schedules.resume(id) : schedules.pause(id))}
          >
            Ticks that pass while it is paused start no run, then or later.
          </Confirm>
          {!fromConfig && (
            <Confirm
              verb="Delete"
              question={`Delete ${id}?`}
              tone="danger"
              onConfirm={() => schedules.delete(id)}
            >
              It starts no more runs. Those that it has started stay.
            </Confirm>
          )}
        </div>
      )}
    </article>
  );
}
