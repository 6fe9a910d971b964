export * from "./memory/bus.ts";
export { memoryStore } from "./memory/store/index.ts";
export * from "./nats/index.ts";
export * from "./postgres/index.ts";
