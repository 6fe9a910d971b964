export type { NatsOptions } from "./connection.ts";
export { connectNats, type Nats, pingNats } from "./nats.ts";
