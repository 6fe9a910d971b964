import { useState } from "preact/hooks";
import { brief } from "#base";
import { textOf } from "#contracts";
import { statusOf } from "#state";
import { hrefOf } from "../shell/route.ts";
import { useScope, useSession } from "../shell/session.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form } from "../ui/form.tsx";
import { agentName, legible } from "../ui/format.ts";
import { Ago, Badge } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import type { Moment } from "./history.ts";

export function Heading({ history, run }: Moment) {
  const { agent, userId, request, parent, conversationId, fork } = run.input;
  const title = legible(brief(textOf(request), 200)) || run.runId;
  const [isCancelling, setCancelling] = useState(false);
  const mayCancel = useScope("submit") && !history.latest?.result;
  useTitle(title);
  return (
    <header>
      <div class="grow">
        <div class="row">
          <Badge of={run.result?.outcome ?? (run.stopping ? "stopping" : statusOf(run))} />
          <h1 class="line">{title}</h1>
        </div>
        <p class="about">
          <code>{run.runId}</code>
          <a href={hrefOf(`agents/${agent.id}`, { version: agent.version })}>{agentName(agent)}</a>
          <span>{legible(userId)}</span>
          <Ago at={history.eventAt(1).at} />
          {conversationId && <a href={hrefOf("runs", { conversationId })}>Conversation</a>}
          {parent && <a href={hrefOf(`runs/${parent.runId}`)}>Parent run</a>}
          {fork && !parent && (
            <a
              href={hrefOf(`runs/${fork.runId}`, { at: fork.at })}
            >{`Forked at event ${fork.at}, with ${fork.tools} tools`}</a>
          )}
        </p>
      </div>
      {mayCancel && <button onClick={() => setCancelling(true)}>Cancel run</button>}
      {isCancelling && <CancelDialog runId={run.runId} onClose={() => setCancelling(false)} />}
    </header>
  );
}

function CancelDialog({ runId, onClose }: { runId: string; onClose: () => void }) {
  const { client } = useSession();
  return (
    <Dialog title="Cancel this run?" onClose={onClose}>
      <Form
        onSubmit={({ text }) => client.cancel(runId, { reason: text("reason") }).then(onClose)}
        actions={<button class="danger">Cancel the run</button>}
      >
        <p class="muted">It stops with its children. What it has already done is not undone.</p>
        <Field label="Reason (optional)">
          <input name="reason" />
        </Field>
      </Form>
    </Dialog>
  );
}
