import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { SuretyError } from "#base";
import type { History } from "../history.ts";
import { useScope } from "../shell/session.ts";
import { type Draft, useDraft } from "../ui/draft.ts";
import { Form, NoDefault, type Sending } from "../ui/form.tsx";
import { legible } from "../ui/format.ts";
import { Ago, Badge } from "../ui/parts.tsx";
import { type Ask, standingOf } from "./ask.ts";

export type AskProps<Type = Ask["type"]> = { ask: Extract<Ask, { type: Type }>; history: History };

type Props = AskProps & {
  kind: string;
  title?: string;
  scope: "approve" | "submit";
  expiresAt?: number;
  /** The name of its text field, and a hint of what goes there. */
  field: [label: string, placeholder: string];
  /** By value, the buttons. Without any, the text is the answer. */
  choices?: Record<string, string>;
  send: (text: string, choice: string) => Promise<unknown>;
  children: ComponentChildren;
};

/** It keeps its place and its shape once it is answered, so that no other card's button takes the place of its own. */
export function Card(props: Props) {
  const { ask, history, kind, title = "", scope, expiresAt, choices, send, children } = props;
  const { userId, labels = {} } = history.latest.input;
  const standing = standingOf(ask, history);
  const may = useScope(scope);
  const draft = useDraft(`ask.${ask.id}`, { text: "" });
  const [hasForm] = useState(!standing || draft.values.text !== "");
  const [tried, setTried] = useState<string>();
  const isOverruled = standing && tried !== undefined && tried !== standing.choice;

  async function submit({ choice }: Sending) {
    const text = draft.values.text.trim();
    const chosen = choices ? choice : text;
    // Ctrl Enter presses no button, and must not decide for the person.
    if (standing || chosen === undefined) throw new SuretyError("invalid_input", "Press one of the buttons.");
    setTried(chosen);
    await send(text, chosen);
  }

  return (
    <article class={`card ask ${standing ? "" : "open"}`} aria-label={kind}>
      <header class="row">
        <strong>{kind}</strong>
        <code class="line grow">{legible(title)}</code>
        <Badge of={standing?.state ?? "waiting"} />
      </header>
      <p class="about">
        <span>{legible(`For ${userId}`)}</span>
        {Object.entries(labels).map(([name, value]) => (
          <span key={name}>{legible(`${name}: ${value}`)}</span>
        ))}
      </p>
      {children}
      {hasForm && may && (
        // Once the log says how it ended, that is the truth, whatever became of the request or its reply.
        <Form
          draft={draft}
          isSettled={standing !== undefined}
          onSubmit={submit}
          actions={<Actions {...props} draft={draft} isOpen={!standing} />}
        />
      )}
      <p role={isOverruled ? "alert" : "status"} class={isOverruled ? "standing bad" : "standing plain"}>
        {isOverruled && <strong>{`Your “${choices?.[tried] ?? "Answer"}” was not recorded. `}</strong>}
        {standing ? legible(standing.text) : <Waiting since={ask.at} expiresAt={expiresAt} />}
        {!standing && !may && ` Answering needs a key with the scope “${scope}”.`}
      </p>
    </article>
  );
}

function Waiting({ since, expiresAt }: { since: number; expiresAt: number | undefined }) {
  return (
    <>
      Asked <Ago at={since} />
      {expiresAt && (
        <>
          , expires <Ago at={expiresAt} />
        </>
      )}
      .
    </>
  );
}

function Actions({
  field,
  choices,
  draft,
  isOpen,
}: Props & { draft: Draft<{ text: string }>; isOpen: boolean }) {
  const [label, placeholder] = field;
  const text = { ...draft.field("text"), class: "grow", "aria-label": label, placeholder };
  return (
    <>
      <NoDefault />
      {choices ? <input {...text} autocomplete="off" /> : <textarea {...text} rows={1} />}
      {Object.entries(choices ?? { answer: "Answer" }).map(([value, name]) => (
        <button key={value} value={value} disabled={!isOpen} class={PRIMARY.includes(value) ? "primary" : ""}>
          {name}
        </button>
      ))}
    </>
  );
}

const PRIMARY = ["approve", "answer"];
