import { useState } from "preact/hooks";
import { plannedTasks, type TaskState } from "#state";
import type { Moment } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { agentName, legible, words } from "../../ui/format.ts";
import { Badge, Facts, Section, Switch } from "../../ui/parts.tsx";
import { Arguments, Prose } from "../../ui/text.tsx";
import { Clauses } from "./contract.tsx";
import { TaskGraph } from "./graph.tsx";

/** A run without a plan is one task, and has nothing to draw. An older version is shown as it was left. */
export function Plan(moment: Moment) {
  const { history, run } = moment;
  const [version, setVersion] = useState<string>();
  const [taskId, setTaskId] = useState<string>();
  const plans = history.all("plan.committed", run.seq).filter(({ data }) => data.tasks.length > 0);
  const names = plans.map(({ data }) => `v${data.version}`);
  const index = version && names.includes(version) ? names.indexOf(version) : plans.length - 1;
  const [plan, next] = [plans[index]?.data, plans[index + 1]];
  if (!plan) return null;

  const then = next ? history.stateAt(next.seq - 1) : run;
  const tasks = plannedTasks(then);
  const task = tasks.find(({ id }) => id === taskId);
  return (
    <Section
      title="Plan"
      aside={
        <>
          <small class="grow">
            {[plan.reason && `replanned: ${words(plan.reason)}`, next && `replaced at event ${next.seq}`]
              .filter(Boolean)
              .join(" · ")}
          </small>
          <Switch
            label="Plan version"
            choices={names}
            chosen={`v${plan.version}`}
            onChoose={(name) => setVersion(name === names.at(-1) ? undefined : name)}
          />
        </>
      }
    >
      <TaskGraph
        specs={plan.tasks}
        tasks={tasks}
        chosen={taskId}
        onChoose={(id) => setTaskId(id === taskId ? undefined : id)}
      />
      {task && <TaskDetail moment={{ ...moment, run: then }} task={task} />}
    </Section>
  );
}

function TaskDetail({ moment, task }: { moment: Moment; task: TaskState }) {
  const { id, spec, status, detail, candidate } = task;
  const { history, run } = moment;
  const child = history
    .all("child.started", run.seq)
    .findLast(({ data }) => history.ofCall(data.callId, "tool.requested")?.data.taskId === id);
  return (
    <div class="card">
      <h3 class="row">
        {id} <Badge of={status} />
      </h3>
      <Facts
        of={{
          ...(spec?.kind === "agent" && { Goal: <Prose text={spec.goal} />, Agent: spec.agentId }),
          ...(spec?.kind === "tool" && {
            Tool: legible(spec.tool),
            Arguments: <Arguments value={spec.arguments ?? {}} />,
          }),
          ...(spec?.kind === "approval" && { Question: <Prose text={spec.question} /> }),
          ...(spec?.kind === "sleep" && { Sleeps: `${spec.seconds} s` }),
          ...(spec?.kind === "signal" && { Signal: legible(spec.name) }),
          "Child run": child && (
            <a href={hrefOf(`runs/${child.data.runId}`)}>{agentName(child.data.agent)}</a>
          ),
          After: spec?.dependsOn?.join(", "),
          "May write": spec?.writeScope && legible(spec.writeScope.join(", ")),
          Output: candidate && <Prose text={candidate} />,
          Detail: detail && <Prose text={detail} />,
        }}
      />
      <Clauses moment={moment} task={task} />
    </div>
  );
}
