import type { TargetedEvent } from "preact";
import { ulid } from "ulid";
import { Cell, useCell } from "./cell.ts";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
type TextField<Values> = { [Name in keyof Values]: Values[Name] extends string ? Name : never }[keyof Values];

export type FieldProps = { name: string; value: string; onInput: (event: TargetedEvent<Control>) => void };

/** What was typed into a form. It outlasts the form, the page and a reload, until it is sent. */
export class Draft<Values extends object> {
  readonly cell: Cell<{ id: string; values: Values }>;
  readonly #storedAs: string;
  readonly #blank: Values;

  constructor(name: string, blank: Values) {
    this.#storedAs = `surety.draft.${name}`;
    this.#blank = blank;
    const { id = ulid(), values } = JSON.parse(sessionStorage.getItem(this.#storedAs) ?? "{}");
    this.cell = new Cell({ id, values: { ...blank, ...values } });
  }

  /** Names what is sent, so that sending it again after a lost reply can't act twice. */
  get id(): string {
    return this.cell.value.id;
  }

  get values(): Values {
    return this.cell.value.values;
  }

  set(change: Partial<Values>, id = this.id): void {
    this.cell.value = { id, values: { ...this.values, ...change } };
    this.store();
  }

  store(): void {
    try {
      sessionStorage.setItem(this.#storedAs, JSON.stringify(this.cell.value));
    } catch {
      // A draft that is too large for the browser to store still lasts until a reload.
    }
  }

  renewId(): void {
    this.set({}, ulid());
  }

  /** These values were sent. Any that were typed meanwhile stay, as a new draft. */
  settle(sent: Values): void {
    if (JSON.stringify(this.values) !== JSON.stringify(sent)) return this.renewId();
    this.cell.value = { id: ulid(), values: this.#blank };
    sessionStorage.removeItem(this.#storedAs);
  }

  /** The props of the control that edits this field. */
  field(name: TextField<Values> & string): FieldProps {
    return {
      name,
      value: String(this.values[name]),
      onInput: ({ currentTarget }: TargetedEvent<Control>) =>
        this.set({ [name]: currentTarget.value } as Partial<Values>),
    };
  }
}

const drafts = new Map<string, unknown>();

export function useDraft<Values extends object>(name: string, blank: Values): Draft<Values> {
  if (!drafts.has(name)) drafts.set(name, new Draft(name, blank));
  const draft = drafts.get(name) as Draft<Values>;
  useCell(draft.cell);
  return draft;
}

/** Those in storage go with the rest of it. */
export function forgetDrafts(): void {
  drafts.clear();
}
