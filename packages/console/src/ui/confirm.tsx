import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "./dialog.tsx";
import { Form } from "./form.tsx";

type Props = {
  /** The word on both buttons. */
  verb: string;
  question: string;
  tone: "primary" | "danger";
  onConfirm: () => Promise<unknown>;
  /** What follows from it. */
  children: ComponentChildren;
};

/** A button that asks before it acts. */
export function Confirm({ verb, question, tone, onConfirm, children }: Props) {
  const [isAsking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        {verb}
      </button>
      {isAsking && (
        <Dialog title={question} onClose={close}>
          <Form
            // No id names the request, so a second one may wake a later sleep, or deliver twice.
            ifNoReply="Look whether it went through before you send it again."
            onSubmit={() => onConfirm().then(close)}
            actions={<button class={tone}>{verb}</button>}
          >
            <p class="muted">{children}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}
