export * from "./costs.ts";
export * from "./diagnose.ts";
export type { Layer, Mishap } from "./mishaps.ts";
export * from "./tree.ts";
export * from "./unresolved.ts";
