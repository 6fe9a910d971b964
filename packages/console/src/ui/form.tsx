import { type ComponentChildren, createContext, type TargetedSubmitEvent } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draft } from "./draft.ts";
import { asSuretyError, changes } from "./load.ts";
import { FieldError } from "./problems.ts";

export type Sending = {
  /** The value of the button that was pressed. */
  choice: string | undefined;
  /** False once the user has gone to another page, from which a slow reply must not pull them. */
  isShown: () => boolean;
};

type FormProps<Values extends object> = {
  onSubmit: (sending: Sending) => Promise<unknown>;
  actions: ComponentChildren;
  children?: ComponentChildren;
  draft?: Draft<Values>;
  /** For a form that starts a run under its draft's id: the address of that run. */
  hrefOfRun?: (id: string) => string;
  /** By the code of a refusal, the field that it is about. */
  fieldsAtFault?: Record<string, string>;
  /** Shown until the form is sent. */
  refusal?: string;
  /** What the form was for has been decided, so no refusal is of use any more. */
  isSettled?: boolean;
  /** What to do when no reply comes, where sending it again isn't safe. */
  ifNoReply?: string;
};

type Fault = { field?: string; text: ComponentChildren };

const FaultContext = createContext<Fault | undefined>(undefined);

/** Sends once at a time. A refusal appears at its field, and what was typed stays. */
export function Form<Values extends object>(props: FormProps<Values>) {
  const { onSubmit, actions, children, draft, hrefOfRun, fieldsAtFault, refusal, isSettled } = props;
  const { ifNoReply = SEND_AGAIN } = props;
  const [fault, setFault] = useState<Fault | undefined>(refusal ? { text: refusal } : undefined);
  const [isBusy, setBusy] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => pointAt(form.current?.elements.namedItem(fault?.field ?? "")), [fault]);

  function faultOf(thrown: unknown): Fault {
    if (thrown instanceof FieldError) return { field: thrown.field, text: thrown.message };
    const { code, message, field = fieldsAtFault?.[code] } = asSuretyError(thrown);
    if (code === "unreachable") return { text: `No reply came from the gateway. ${ifNoReply}` };
    if (code !== "run_conflict" || !draft) {
      const isHere = field !== undefined && form.current?.elements.namedItem(field);
      // At its field, a refusal need not name the input and the field.
      return isHere
        ? { field, text: message.replace(/^Invalid RunInput: ("[\w.]+":? )?/, "") }
        : { text: message };
    }
    const href = hrefOfRun?.(draft.id);
    draft.renewId();
    return { text: <SentBefore href={href} /> };
  }

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isBusy) return;
    const { currentTarget, submitter } = event;
    const sent = draft?.values;
    draft?.store();
    setBusy(true);
    setFault(undefined);
    try {
      const choice = submitter?.getAttribute("value") ?? undefined;
      await onSubmit({ choice, isShown: () => currentTarget.isConnected });
      if (sent) draft.settle(sent);
    } catch (thrown) {
      setFault(faultOf(thrown));
    }
    setBusy(false);
    changes.value++;
  }

  return (
    <form
      ref={form}
      noValidate
      aria-busy={isBusy}
      onSubmit={(event) => void submit(event)}
      // The second click of a double one could land on whatever takes the button's place.
      onClick={(event) => {
        const isSubmit = event.target instanceof HTMLButtonElement && event.target.type === "submit";
        if (isSubmit && event.detail > 1) event.preventDefault();
      }}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
      }}
    >
      <FaultContext.Provider value={isSettled ? undefined : fault}>
        {children}
        <Problem of={undefined} />
        <div class="actions">{actions}</div>
      </FaultContext.Provider>
    </form>
  );
}

const SEND_AGAIN = "Send it again: it can't be carried out twice.";

function SentBefore({ href }: { href: string | undefined }) {
  return (
    <>
      This went through before you changed it, though its reply was lost.{" "}
      {href && <a href={href}>See that run.</a>} Send it again to send the changed one too.
    </>
  );
}

/** Marks the control at fault and moves to it, even inside a closed section. Returns what takes the mark off. */
function pointAt(control: unknown): (() => void) | undefined {
  if (!(control instanceof HTMLElement)) return undefined;
  control.closest("details")?.setAttribute("open", "");
  control.setAttribute("aria-invalid", "true");
  control.focus();
  return () => control.removeAttribute("aria-invalid");
}

/** What is wrong with the form's field of this name. */
export function Problem({ of }: { of: string | undefined }) {
  const fault = useContext(FaultContext);
  if (!fault || fault.field !== of) return null;
  return (
    <p class="notice bad" role="alert">
      {fault.text}
    </p>
  );
}

export function Field(props: { label: string; name: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        <span>{props.label}</span>
        {props.children}
      </label>
      <Problem of={props.name} />
      {props.hint && <small>{props.hint}</small>}
    </div>
  );
}

/** Enter in a field presses a form's first button. With this one first, it does nothing. */
export const NoDefault = () => <button disabled hidden />;
