import { lastOf, type Moment } from "../../history.ts";
import { setQuery } from "../../shell/route.ts";
import { count, legible } from "../../ui/format.ts";
import { Fold, Section } from "../../ui/parts.tsx";
import { Json, Prose } from "../../ui/text.tsx";
import { describe } from "../describe.ts";
import { ModelCall } from "./model-call.tsx";
import { Spending } from "./spending.tsx";
import { ToolCall } from "./tool-call.tsx";

/** On a narrow screen it lies below the timeline, where a tap would seem to do nothing. */
export function revealInspector(): void {
  requestAnimationFrame(() => {
    const inspector = document.querySelector("aside > :last-child");
    if (inspector && inspector.getBoundingClientRect().top > innerHeight / 2) inspector.scrollIntoView();
  });
}

/** The chosen event, with the whole call that it is part of. With none chosen: where the budget went. */
export function Inspector({ selected, ...moment }: Moment & { selected: number | undefined }) {
  if (!selected) return <Spending {...moment} />;
  const { history } = moment;
  const event = history.eventAt(selected);
  const thread = history.thread(event);
  const [request, call] = [lastOf(thread, "model.requested"), lastOf(thread, "tool.requested")];
  return (
    <Section
      title={`Event ${count(selected)}`}
      aside={
        <>
          <code class="line grow">{legible(event.type)}</code>
          <small>{new Date(event.at).toLocaleTimeString()}</small>
        </>
      }
    >
      {request && <ModelCall requested={request} thread={thread} />}
      {call && <ToolCall requested={call} thread={thread} />}
      {thread.length === 0 && <Prose text={describe(event, history).text} />}
      {thread.length > 1 && (
        <div class="thread">
          {thread.slice(-20).map(({ seq, type }) => (
            <button
              key={seq}
              class="tag"
              aria-pressed={seq === selected}
              onClick={() => setQuery({ at: seq })}
            >
              {`${seq} ${type}`}
            </button>
          ))}
        </div>
      )}
      <Fold key={thread.length === 0} summary="The event as stored" open={thread.length === 0}>
        <Json value={event} />
      </Fold>
    </Section>
  );
}
