import type { ComponentChildren, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "#base";
import { changes } from "./load.ts";

export type Fields = {
  /** A field's text. One that is left blank is absent. */
  text: (name: string) => string | undefined;
  form: HTMLFormElement;
};

type FormProps = {
  onSubmit: (fields: Fields) => Promise<unknown>;
  actions: ComponentChildren;
  children?: ComponentChildren;
  /** Shown until the form is sent. */
  refusal?: string;
};

/** Sends once at a time. A refusal appears beside the buttons, and what was typed stays. */
export function Form({ onSubmit, actions, children, refusal }: FormProps) {
  const [{ busy, error }, setState] = useState({ busy: false, error: refusal });

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (busy) return;
    const form = event.currentTarget;
    const data = new FormData(form, event.submitter);
    const text = (name: string) => {
      const value = data.get(name);
      return (typeof value === "string" && value.trim()) || undefined;
    };
    setState({ busy: true, error: undefined });
    try {
      await onSubmit({ text, form });
      setState({ busy: false, error: undefined });
    } catch (thrown) {
      setState({ busy: false, error: messageOf(thrown) });
    }
    changes.value++;
  }

  return (
    <form
      aria-busy={busy}
      onSubmit={(event) => void submit(event)}
      // A card that is answered goes away, and the second click of a double one would land on the next.
      onClick={(event) => {
        const isSubmit = event.target instanceof HTMLButtonElement && event.target.type === "submit";
        if (isSubmit && event.detail > 1) event.preventDefault();
      }}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
      }}
    >
      {children}
      {error && (
        <p class="notice bad" role="alert">
          {error}
        </p>
      )}
      <div class="actions">{actions}</div>
    </form>
  );
}

export function Field(props: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        <span>{props.label}</span>
        {props.children}
      </label>
      {props.hint && <small>{props.hint}</small>}
    </div>
  );
}
