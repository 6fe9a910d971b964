import { AsyncLocalStorage } from "node:async_hooks";

/** While a config file runs: its folder, at which the relative paths of what it defines start. */
export const configFolder = new AsyncLocalStorage<string>();
