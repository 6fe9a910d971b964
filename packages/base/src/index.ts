export * from "./decode.ts";
export * from "./document.ts";
export * from "./errors.ts";
export * from "./parse.ts";
export * from "./scope.ts";
export * from "./text.ts";
