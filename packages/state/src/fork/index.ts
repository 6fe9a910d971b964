export * from "./answers.ts";
export * from "./child.ts";
export * from "./history.ts";
export * from "./preparing.ts";
export * from "./result.ts";
