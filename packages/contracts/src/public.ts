/* The entry point `surety/contracts`. */
export * from "#base";
export * from "./index.ts";
