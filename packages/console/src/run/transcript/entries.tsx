import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import {
  type ArtifactRef,
  artifactsOf,
  type MessageBlock,
  ROOT_TASK,
  type RunEvent,
  textOf,
} from "#contracts";
import { isOwnWork } from "#state";
import { isAsk } from "../../asks/ask.ts";
import { AskCard } from "../../asks/cards.tsx";
import type { History } from "../../history.ts";
import { hrefOf } from "../../shell/route.ts";
import { count, legible } from "../../ui/format.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { Badge, Fold } from "../../ui/parts.tsx";
import { Prose } from "../../ui/text.tsx";
import { Files } from "../artifact.tsx";
import { gistOf, stateOfResult } from "../describe.ts";
import { ToolCall } from "../inspector/tool-call.tsx";

const FIRST_ENTRIES = 200;

function isEntry(event: RunEvent): boolean {
  switch (event.type) {
    case "run.accepted":
    case "run.forked":
    case "validation.failed":
      return true;
    case "message.received":
      return !event.data.callId;
    case "model.responded":
      return event.data.purpose === "step" && event.data.text !== "";
    case "tool.requested":
      return isOwnWork(event.data);
    default:
      return isAsk(event);
  }
}

/** Messages, calls and asks, in the order of the log. Of a long run, the end comes first, but no ask is left out. */
export function Entries({ history }: { history: History }) {
  const { length } = history.events;
  const entries = useMemo(() => history.events.filter(isEntry), [history, length]);
  const [skipped, skip] = useState(Math.max(0, entries.length - FIRST_ENTRIES));
  const shown = useMemo(
    () =>
      entries
        .filter((event, index) => index >= skipped || isAsk(event))
        .map((event) => <Entry key={event.seq} event={event} history={history} />),
    [entries, skipped],
  );
  return (
    <>
      {skipped > 0 && (
        <button
          onClick={() => skip(Math.max(0, skipped - FIRST_ENTRIES))}
        >{`Show earlier (${count(skipped)} more)`}</button>
      )}
      {shown}
    </>
  );
}

function Entry({ event, history }: { event: RunEvent; history: History }) {
  if (isAsk(event)) return <AskCard ask={event} history={history} />;
  const href = hrefOf(`runs/${history.latest.runId}`, { at: event.seq });
  const { type, data } = event;
  switch (type) {
    case "run.accepted":
      return <Said by={data.userId} blocks={data.request} files={data.attachments} />;
    case "message.received":
      return <Said by={data.by} blocks={data.message} />;
    case "model.responded":
      return (
        <Speech
          by={<a href={href}>{data.taskId === ROOT_TASK ? history.latest.input.agent.id : data.taskId}</a>}
        >
          <Markdown text={data.text} />
        </Speech>
      );
    case "tool.requested":
      return <Call requested={event} history={history} />;
    case "validation.failed":
      return (
        <div class="notice bad">
          <a href={href}>{`Round ${data.round} of the checks failed`}</a>
          <Prose
            text={data.results
              .flatMap(({ status, clauseId, detail }) =>
                status === "failed" ? `${clauseId}: ${detail}` : [],
              )
              .join("\n")}
          />
        </div>
      );
    default:
      return <p class="notice busy">The fork begins here. What is above is the original's.</p>;
  }
}

export function Speech({
  by,
  isUser,
  children,
}: {
  by: ComponentChildren;
  isUser?: boolean;
  children: ComponentChildren;
}) {
  return (
    <div class={isUser ? "speech user" : "speech"}>
      <small>{by}</small>
      {children}
    </div>
  );
}

function Said({ by, blocks, files = [] }: { by: string; blocks: MessageBlock[]; files?: ArtifactRef[] }) {
  return (
    <Speech by={legible(by)} isUser>
      <Prose text={textOf(blocks)} />
      <Files of={[...artifactsOf(blocks), ...files]} />
    </Speech>
  );
}

function Call({ requested, history }: { requested: RunEvent<"tool.requested">; history: History }) {
  const { callId, tool, arguments: args } = requested.data;
  const result = history.ofCall(callId, "tool.finished")?.data;
  const resolved = history.ofCall(callId, "effect.resolved")?.data;
  const isWaiting = history.thread(requested).at(-1)?.type !== "tool.started";
  return (
    <div class="call">
      <Fold
        summary={
          <>
            <code>{legible(tool)}</code>
            <span class="line grow">{legible(gistOf(args))}</span>
            <Badge
              of={resolved?.outcome ?? (result ? stateOfResult(result) : isWaiting ? "waiting" : "running")}
            />
          </>
        }
      >
        <div class="section">
          <ToolCall requested={requested} thread={history.thread(requested)} />
        </div>
      </Fold>
    </div>
  );
}
