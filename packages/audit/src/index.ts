export * from "./diagnosis/index.ts";
export * from "./diff.ts";
export * from "./export.ts";
export * from "./format.ts";
export * from "./patch.ts";
export * from "./read.ts";
export * from "./request.ts";
export * from "./verify.ts";
