import { parseJson } from "#base";
import { type RunState, sleepOf, waitsOf } from "#state";
import { useScope, useSession } from "../../shell/session.ts";
import { Confirm } from "../../ui/confirm.tsx";
import { useDraft } from "../../ui/draft.ts";
import { Field, Form } from "../../ui/form.tsx";
import { legible } from "../../ui/format.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { FieldError, given } from "../../ui/problems.ts";
import { taskName } from "../describe.ts";
import type { Drafts } from "../live.ts";
import { Speech } from "./entries.tsx";

/** What an unfinished run is writing or waiting for. An approval or a question has a card of its own. */
export function Progress({ run, drafts }: { run: RunState; drafts: Drafts }) {
  const { client } = useSession();
  const waits = waitsOf(run).filter((wait) => !["approval", "input", "child"].includes(wait.for));
  const maySubmit = useScope("submit");
  const mayWake = maySubmit && waits.some((wait) => wait.for === "sleep" || wait.for === "start");
  return (
    <>
      {run.tasks.map(({ id, spec, request }) => {
        const draft = drafts.get(id);
        return (
          request && (
            <Speech key={id} by={spec ? taskName(id) : run.input.agent.id}>
              <div class="writing">
                {draft?.request === request.request ? (
                  <Markdown text={draft.text} />
                ) : (
                  <p class="prose muted">Waiting for the model</p>
                )}
              </div>
            </Speech>
          )
        );
      })}
      {[...new Set([run.stopping?.detail, ...waits.map(({ description }) => description)])].map(
        (text) =>
          text && (
            <p key={text} class="notice warn">
              {legible(text)}
            </p>
          ),
      )}
      {mayWake && (
        <div>
          {/* The question closes with the sleep that it was about. */}
          <Confirm
            key={run.counts.calls}
            verb="Wake now"
            question="Wake this run now?"
            tone="primary"
            onConfirm={() => client.wake(run.runId, { callIds: run.calls.map(({ callId }) => callId) })}
          >
            It goes on as if its time had come.
          </Confirm>
        </div>
      )}
      {maySubmit && sleepOf(run)?.signals?.map((name) => <Signal key={name} run={run} name={name} />)}
    </>
  );
}

function Signal({ run: { runId, calls }, name }: { run: RunState; name: string }) {
  const { client } = useSession();
  // Under the id of an earlier wait's draft, the gateway would take this signal for a repeat.
  const callId = calls.find(({ wait }) => wait?.signal === name)?.callId;
  const draft = useDraft(`signal.${runId}.${callId}`, { payload: "" });
  function payload(): unknown {
    const text = given(draft.values.payload);
    try {
      return text && parseJson(text);
    } catch {
      throw new FieldError("payload", 'Give JSON, such as {"paid": true}, or leave it empty.');
    }
  }
  return (
    <div class="card">
      <Form
        draft={draft}
        onSubmit={async () => client.signal(runId, { id: draft.id, name, payload: payload() })}
        actions={<button>Send the signal</button>}
      >
        <Field label={legible(`Payload of “${name}”`)} name="payload">
          <textarea {...draft.field("payload")} rows={2} placeholder="JSON (optional)" />
        </Field>
      </Form>
    </div>
  );
}
