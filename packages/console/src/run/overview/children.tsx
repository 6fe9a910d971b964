import { brief } from "#base";
import type { Moment } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { useSession } from "../../shell/session.ts";
import { agentName, count, legible } from "../../ui/format.ts";
import { useLoad } from "../../ui/load.ts";
import { Badge, Section } from "../../ui/parts.tsx";

const SHOWN = 100;

export function Children({ history, run, isLatest }: Moment) {
  const { client } = useSession();
  const started = history.all("child.started", run.seq);
  const rootRunId = run.input.parent?.rootRunId ?? run.runId;
  // A child's approvals and questions are in its own log, so only the gateway knows that it waits.
  const mayWait = isLatest && run.calls.some(({ child }) => child?.runId);
  const { value: asking } = useLoad(
    async () => (mayWait ? (await client.list({ rootRunId, needs: "answer" })).runs : []),
    [mayWait],
    { everyMs: 3000 },
  );
  if (started.length === 0) return null;
  return (
    <Section
      title="Child runs"
      aside={started.length > SHOWN && <small>{`the last ${SHOWN} of ${count(started.length)}`}</small>}
    >
      {started.slice(-SHOWN).map(({ data: { callId, runId, agent } }) => {
        const finished = history.ofCall(callId, "child.finished");
        const goal = history.ofCall(callId, "child.requested")?.data.goal ?? runId;
        return (
          <div key={runId} class="row">
            <Badge of={finished && finished.seq <= run.seq ? finished.data.outcome : "running"} />
            <a class="line" href={hrefOf(`runs/${runId}`)}>
              {legible(brief(goal, 200))}
            </a>
            {asking?.some((child) => child.runId === runId) && <span class="tag warn">needs you</span>}
            <span class="grow" />
            <small>{agentName(agent)}</small>
          </div>
        );
      })}
    </Section>
  );
}
