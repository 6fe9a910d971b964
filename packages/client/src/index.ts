export { SuretyError } from "#base";
export type * from "#contracts/public";
export { type Client, type ClientOptions, createClient, createViewer, type Viewer } from "./client.ts";
export { GatewayError } from "./errors.ts";
export type { FollowOptions } from "./follow.ts";
export type { Connection } from "./transport.ts";
