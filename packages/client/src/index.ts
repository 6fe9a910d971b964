export { SuretyError } from "#base/errors";
export type * from "#contracts/public";
export { type Client, type ClientOptions, createClient } from "./client.ts";
export { GatewayError } from "./errors.ts";
export type { FollowOptions } from "./follow.ts";
export { type ConversationClient, createConversationClient, createViewer, type Viewer } from "./page.ts";
export type { Connection } from "./transport.ts";
