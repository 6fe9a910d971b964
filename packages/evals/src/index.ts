export * from "./append.ts";
export * from "./compare.ts";
export * from "./from-run.ts";
export * from "./junit.ts";
export * from "./preflight.ts";
export * from "./score.ts";
export * from "./tasks.ts";
export * from "./trial.ts";
