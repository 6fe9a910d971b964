import { useMemo } from "preact/hooks";
import { forkPoint, isRecorded } from "#state";
import { AGENT_FAULTS, AgentChoice, chosenAgent } from "../agents/choice.tsx";
import type { History } from "../history.ts";
import { go, hrefOf } from "../shell/route.ts";
import { useSession } from "../shell/session.ts";
import { Dialog } from "../ui/dialog.tsx";
import { useDraft } from "../ui/draft.ts";
import { Field, Form, type Sending } from "../ui/form.tsx";
import { agentName, count } from "../ui/format.ts";

export function ForkDialog({ history, at, onClose }: { history: History; at: number; onClose: () => void }) {
  const { client } = useSession();
  const point = useMemo(() => forkPoint(history.events, at) ?? history.stateAt(at), [at]);
  const { runId, input } = history.latest;
  const draft = useDraft(`fork.${runId}.${point.seq}`, { agentId: "", tools: "recorded" });
  const original = isRecorded(history.latest) ? input.fork : undefined;

  async function fork({ isShown }: Sending) {
    const { agentId, tools } = draft.values;
    const request = { runId: draft.id, at, ...chosenAgent(agentId) };
    const forked = await client.fork(runId, { ...request, tools: tools === "live" ? "live" : "recorded" });
    if (isShown()) go(`runs/${forked.runId}`);
  }

  return (
    <Dialog title={`Fork from event ${count(point.seq)}`} onClose={onClose}>
      <Form
        draft={draft}
        hrefOfRun={(id) => hrefOf(`runs/${id}`)}
        fieldsAtFault={AGENT_FAULTS}
        onSubmit={fork}
        actions={<button class="primary">Fork</button>}
      >
        <p class="muted">
          A new run goes on after <code>{history.eventAt(point.seq).type}</code>
          {point.seq !== at && `, the nearest place to event ${count(at)} where one can`}. This run stays as
          it is.
        </p>
        <AgentChoice
          otherwise={`The same (${agentName(point.input.agent)})`}
          field={draft.field("agentId")}
        />
        <Field label="Tools" name="tools">
          <select {...draft.field("tools")}>
            <option value="recorded">Recorded: answer from the log, and stop at a new call</option>
            {!original && <option value="live">Live: really run them, with approval for each write</option>}
          </select>
        </Field>
        {original && <ForkOriginal {...original} />}
      </Form>
    </Dialog>
  );
}

/** A recorded fork's calls never ran, so no live run can build on them. */
export function ForkOriginal({ runId, at }: { runId: string; at: number }) {
  return (
    <p>
      For live tools, <a href={hrefOf(`runs/${runId}`, { at })}>fork the original run</a>.
    </p>
  );
}
