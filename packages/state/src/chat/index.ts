export * from "./parts.ts";
export * from "./turn.ts";
