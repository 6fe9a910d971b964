export * from "./actor.ts";
export * from "./decision.ts";
export * from "./environment.ts";
export * from "./failures.ts";
export * from "./hand-over.ts";
export * from "./runs.ts";
export * from "./runtime.ts";
export * from "./signals.ts";
