import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { messageOf, SuretyError } from "#base";
import { Cell, useCell } from "./cell.ts";

export type Load<Value> = { value?: Value; error?: SuretyError; retry: () => void };

/** A hidden tab asks for nothing: a browser has six connections to one server, for all its tabs. */
export const visible = new Cell(!document.hidden);
document.addEventListener("visibilitychange", () => (visible.value = !document.hidden));

/** Counts what this page has changed on the server, so that whatever is kept fresh loads again at once. */
export const changes = new Cell(0);

export function asSuretyError(error: unknown): SuretyError {
  return error instanceof SuretyError ? error : new SuretyError("internal_error", messageOf(error));
}

/** What `load` gives for these inputs. With `everyMs` it is kept fresh, and outlasts a load that fails. */
export function useLoad<Value>(
  load: () => Promise<Value>,
  inputs: unknown[],
  { everyMs }: { everyMs?: number } = {},
): Load<Value> {
  const subject = useMemo(() => ({}), inputs);
  const [last, setLast] = useState<{ subject: object; value?: Value; error?: SuretyError }>();
  const [tries, setTries] = useState(0);
  const [isVisible, changeCount] = [useCell(visible), useCell(changes)];

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let wanted = true;
    async function poll() {
      const found = await load().then(
        (value) => ({ value, error: undefined }),
        (error: unknown) => ({ error: asSuretyError(error) }),
      );
      if (!wanted) return;
      setLast((before) => ({ ...(before?.subject === subject && before), subject, ...found }));
      if (everyMs && isVisible) timer = setTimeout(() => void poll(), everyMs);
    }
    void poll();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [subject, tries, everyMs && isVisible, everyMs && changeCount]);

  function retry() {
    setLast(undefined);
    setTries(tries + 1);
  }
  return { ...(last?.subject === subject && last), retry };
}

/** The value, changing no more often than this. */
export function useThrottled<Value>(value: Value, ms: number): Value {
  const [shown, show] = useState(value);
  const latest = useRef(value);
  latest.current = value;
  const isStale = shown !== value;
  useEffect(() => {
    const timer = isStale ? setTimeout(() => show(latest.current), ms) : undefined;
    return () => clearTimeout(timer);
  }, [isStale, shown, ms]);
  return shown;
}

/** The value once it has stood still, so that typing or dragging doesn't send a request at each step. */
export function useSettled<Value>(value: Value, ms = 200): Value {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
