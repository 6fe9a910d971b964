import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useSession } from "../../shell/session.ts";
import { indented, legible } from "../../ui/format.ts";
import { useLoad } from "../../ui/load.ts";
import { Loaded } from "../../ui/states.tsx";
import { Code, Prose } from "../../ui/text.tsx";
import { save } from "../artifact.tsx";
import { messagesIn } from "./messages.ts";

export function Request({
  runId,
  request,
  as,
}: {
  runId: string;
  request: number;
  as: "messages" | "bytes";
}) {
  const { client } = useSession();
  return (
    <Loaded from={useLoad(() => client.request(runId, request), [runId, request])}>
      {(body) => (
        <figure>
          {as === "messages" ? <Messages body={body} /> : <Code text={indented(body)} />}
          <figcaption>
            <span class="line">Rebuilt from the log.</span>
            <button class="link" onClick={() => save(body, `${runId}-request-${request}.json`)}>
              Download as sent
            </button>
          </figcaption>
        </figure>
      )}
    </Loaded>
  );
}

function Messages({ body }: { body: string }) {
  const messages = useMemo(() => messagesIn(body), [body]);
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => list.current?.scrollTo({ top: list.current.scrollHeight }), [body]);
  if (messages.length === 0) return <Code text={indented(body)} />;
  return (
    <ol ref={list} class="messages" aria-label="Messages" tabIndex={0}>
      {messages.map(({ role, text }, index) => (
        <li key={index}>
          <small>{legible(role)}</small>
          <Prose text={text} />
        </li>
      ))}
    </ol>
  );
}
