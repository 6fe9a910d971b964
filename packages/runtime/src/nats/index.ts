export type { NatsOptions } from "./connection.ts";
export { connectNats, type Nats } from "./nats.ts";
export type { FeedMessage, InputMessage, PublicSubjects } from "./public-subjects.ts";
