import { AsyncLocalStorage } from "node:async_hooks";

/*
 * A stray error is one that no caller can catch: a throw from a timer or a callback, or a rejection that
 * nobody awaits. Node ends the process for it. Its async context tells whose code it came from.
 */

type OnError = (error: unknown) => void;

const owners = new AsyncLocalStorage<OnError>();

/** Runs users' code. Stray errors of all that it starts go to `onError`, also after it has returned. */
export function catchStrays<Value>(work: () => Value, onError: OnError): Value {
  if (!process.listeners("uncaughtExceptionMonitor").includes(surviveIfOwned))
    process.on("uncaughtExceptionMonitor", surviveIfOwned);
  return owners.run(onError, work);
}

/**
 * The process may be the user's own, so an error without an owner must take its usual course. A monitor
 * changes nothing by itself, and Node calls it just before it looks for a handler.
 */
function surviveIfOwned(error: unknown): void {
  const onError = owners.getStore();
  if (!onError) return;
  process.once("uncaughtException", () => {});
  onError(error);
}

/** For a process that is Surety's own: no stray error ends it, and those without an owner go to `onError`. */
export function surviveAllStrays(onError: OnError): void {
  process.on("unhandledRejection", (error) => (owners.getStore() ?? onError)(error));
  process.on("uncaughtException", (error) => owners.getStore() ?? onError(error));
  // This can't be survived, but its owner can still say who did it.
  process.on("exit", (code) => owners.getStore()?.(new Error(`It called process.exit(${code}).`)));
}
