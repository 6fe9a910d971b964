export * from "./actor.ts";
export * from "./decision.ts";
export * from "./environment.ts";
export * from "./failures.ts";
export * from "./hand-over.ts";
export { HEAD_START_MS } from "./head-start.ts";
export * from "./runs.ts";
export * from "./runtime.ts";
export * from "./signals.ts";
