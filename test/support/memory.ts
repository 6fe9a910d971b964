/* The store and the bus in memory, for unit tests of packages that may not import the adapters. */
export { memoryBus, memoryStore } from "../../packages/adapters/src/index.ts";
