import type { Context } from "hono";
import { z } from "zod";
import { Id, Label, type RunKey, Sha256 } from "#contracts";
import type { Runtime } from "#runtime";
import type { Access, Caller, Callers, TokenKind } from "../callers/callers.ts";
import type { Occupancy } from "../callers/limits.ts";
import type { GatewaySettings } from "../settings.ts";
import type { Watches } from "../watch/watches.ts";

/** What the routes of one gateway share. */
export type Shared = { runtime: Runtime; settings: GatewaySettings; watches: Watches; uploads: Occupancy };

/** What may stand in a path. A value of another form names nothing, and never reaches the store. */
export const PARAMETERS = {
  runId: Id,
  seq: z.string().regex(/^[1-9]\d{0,8}$/),
  n: z.string().regex(/^[1-9]\d{0,8}$/),
  callId: Label,
  approvalId: Label,
  sha256: Sha256,
  memoryId: Label,
  keyId: Id,
  agentId: Id,
  conversationId: Label,
  scheduleId: Label,
  webhookId: Id,
  deliveryId: Label,
  userId: Label,
};
export type Parameter = keyof typeof PARAMETERS;

type ParametersOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParametersOf<Rest>
  : never;

export type Reply = { description: string; json?: z.ZodType; other?: string };

/** A route is data, so that the server, the OpenAPI document and the isolation test can't disagree. */
export type Route<Path extends string = string, Query = unknown, Body = unknown> = {
  name: string;
  summary: string;
  method: "get" | "post" | "put" | "delete";
  path: Path;
  access: Access;
  /** These tokens may use it too, and see less. */
  tokens?: readonly TokenKind[];
  /** A request counts against a token's messages a minute. */
  takesMessages?: boolean;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The handler reads the body itself: as this JSON, or as any bytes. */
  reads?: z.ZodType | "bytes";
  replies: Record<number, Reply>;
  handle(
    request: Shared & {
      http: Context;
      callers: Callers;
      caller: Caller;
      params: Record<ParametersOf<Path>, string>;
      query: Query;
      body: Body;
    },
  ): Promise<Response>;
};

export function route<Path extends string, Query, Body>(definition: Route<Path, Query, Body>): Route {
  return definition;
}

export function parametersOf({ path }: Route): Parameter[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name as Parameter);
}

/** A run is only ever looked for in the caller's workspace. */
export function runOf({ workspaceId }: Caller, { runId }: { runId: string }): RunKey {
  return { workspaceId, runId };
}

export const DEFAULT_PAGE = 100;

/** Reads one more than a page, to tell whether another follows. */
export async function pageOf<Item>(limit: number, read: (limit: number) => Promise<Item[]>) {
  const found = await read(limit + 1);
  const items = found.slice(0, limit);
  return { items, last: found.length > limit ? items.at(-1) : undefined };
}
