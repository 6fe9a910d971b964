export type { NatsOptions } from "./connection.ts";
export { connectNats, type Nats } from "./nats.ts";
