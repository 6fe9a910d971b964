import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any component. */
export class Cell<Value> {
  readonly #readers = new Set<(value: Value) => void>();
  #value: Value;

  constructor(value: Value) {
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    for (const tell of this.#readers) tell(value);
  }

  subscribe(tell: (value: Value) => void): () => void {
    this.#readers.add(tell);
    tell(this.#value);
    return () => void this.#readers.delete(tell);
  }
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, redraw] = useState(cell.value);
  useLayoutEffect(() => cell.subscribe(redraw), [cell]);
  return cell.value;
}
