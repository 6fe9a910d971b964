import { rootOf } from "#state";
import type { Moment } from "../../history.ts";
import { legible } from "../../ui/format.ts";
import { Section } from "../../ui/parts.tsx";
import { Prose } from "../../ui/text.tsx";
import { taskName } from "../describe.ts";
import type { Drafts } from "../live.ts";

const MOST_CALLS = 8;

/** What the model is writing, or else what it last said, and the calls that are under way. */
export function Output({ history, run, isLatest, drafts }: Moment & { drafts: Drafts }) {
  const writing = run.tasks.flatMap(({ id, request }) => {
    const draft = drafts.get(id);
    return request ? [{ id, text: isLatest && draft?.request === request.request ? draft.text : "" }] : [];
  });
  const said = history
    .all("model.responded", run.seq)
    .findLast(({ data }) => data.purpose === "step" && data.text);
  const running = run.calls.filter((call) => call.running).slice(0, MOST_CALLS);
  return (
    <Section
      title="Output"
      aside={rootOf(run).candidate !== undefined && <span class="tag">not yet checked</span>}
    >
      {run.stopping && <p class="notice warn">{legible(run.stopping.detail)}</p>}
      {writing.length === 0 &&
        (said ? (
          <div>
            {run.tasks.length > 1 && <small>{taskName(said.data.taskId)}</small>}
            <Prose text={said.data.text} />
          </div>
        ) : (
          <p class="muted">The model has said nothing yet.</p>
        ))}
      {writing.map(({ id, text }) => (
        <div key={id} class={isLatest ? "writing" : undefined}>
          {run.tasks.length > 1 && <small>{taskName(id)}</small>}
          {text ? <Prose text={text} /> : <p class="prose muted">Waiting for the model</p>}
        </div>
      ))}
      {running.length > 0 && (
        <div class="thread">
          {running.map(({ callId, tool }) => (
            <span key={callId} class="badge busy">
              {legible(tool)}
            </span>
          ))}
        </div>
      )}
    </Section>
  );
}
