import { useState } from "preact/hooks";
import { isSleeping, type RunState, statusOf } from "#state";
import type { History } from "../history.ts";
import { hrefOf, setQuery } from "../shell/route.ts";
import { useScope, useSession } from "../shell/session.ts";
import { Dialog } from "../ui/dialog.tsx";
import { useDraft } from "../ui/draft.ts";
import { Field, Form } from "../ui/form.tsx";
import { agentName, legible } from "../ui/format.ts";
import { useKeys } from "../ui/keys.ts";
import { Ago, Badge, Switch } from "../ui/parts.tsx";
import { given } from "../ui/problems.ts";
import { useTitle } from "../ui/title.ts";
import { AsTask } from "./as-task.tsx";
import { titleOf } from "./describe.ts";

const VIEWS = ["transcript", "events"] as const;
export type View = (typeof VIEWS)[number];

const showView = (view: View) => setQuery({ view: view === "events" ? view : undefined, at: undefined });

export function stateOf(run: RunState): string {
  return run.result?.outcome ?? (run.stopping ? "stopping" : isSleeping(run) ? "sleeping" : statusOf(run));
}

/** Always of the run as it is now, wherever the slider stands. */
export function Heading({ history, view }: { history: History; view: View }) {
  const run = history.latest;
  const { agent, userId, labels = {}, parent, conversationId, fork } = run.input;
  const [isCancelling, setCancelling] = useState(false);
  const mayCancel = useScope("submit") && !run.result;
  useTitle(titleOf(run));
  useKeys({ t: () => showView(view === "events" ? "transcript" : "events") });
  return (
    <header>
      <div class="grow">
        <div class="row">
          <Badge of={stateOf(run)} />
          <h1 class="line">{titleOf(run)}</h1>
        </div>
        <p class="about">
          <code>{run.runId}</code>
          <a href={hrefOf(`agents/${agent.id}`, { version: agent.version })}>{agentName(agent)}</a>
          <span>{legible(userId)}</span>
          <Ago at={history.eventAt(1).at} />
          {Object.entries(labels).map(([name, value]) => (
            <a key={name} href={hrefOf("runs", { label: `${name}=${value}` })}>
              {legible(`${name}: ${value}`)}
            </a>
          ))}
          {conversationId && <a href={hrefOf("runs", { conversationId })}>Conversation</a>}
          {parent && <a href={hrefOf(`runs/${parent.runId}`)}>Parent run</a>}
          {fork && !parent && (
            <a
              href={hrefOf(`runs/${fork.runId}`, { at: fork.at })}
            >{`Forked at event ${fork.at}, with ${fork.tools} tools`}</a>
          )}
        </p>
      </div>
      <div class="row">
        {/* Hidden, it keeps its room, so that nothing moves when the run ends. */}
        <button style={{ visibility: mayCancel ? "visible" : "hidden" }} onClick={() => setCancelling(true)}>
          Cancel run
        </button>
        {!parent && <AsTask runId={run.runId} />}
        <Switch label="View" choices={VIEWS} chosen={view} onChoose={showView} />
      </div>
      {isCancelling && <CancelDialog runId={run.runId} onClose={() => setCancelling(false)} />}
    </header>
  );
}

function CancelDialog({ runId, onClose }: { runId: string; onClose: () => void }) {
  const { client } = useSession();
  const draft = useDraft(`cancel.${runId}`, { reason: "" });
  return (
    <Dialog title="Cancel this run?" onClose={onClose}>
      <Form
        draft={draft}
        onSubmit={() => client.cancel(runId, { reason: given(draft.values.reason) }).then(onClose)}
        actions={<button class="danger">Cancel the run</button>}
      >
        <p class="muted">It stops with its children. What it has already done is not undone.</p>
        <Field label="Reason (optional)" name="reason">
          <input {...draft.field("reason")} maxLength={1000} />
        </Field>
      </Form>
    </Dialog>
  );
}
