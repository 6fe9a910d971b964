import { hash } from "node:crypto";
import type { Client } from "#client";

/** Whom a request is served for. */
export type Peer = {
  client: Client;
  /** Tells one caller's ids from another's. */
  id: string;
  /** Aborts when the server is going down. That ends a wait, and never a run. */
  stopping: AbortSignal;
};

/** The same names give the same run, so a repeated message starts only one. */
export function runIdFor(protocol: string, { id }: Peer, ...names: unknown[]): string {
  return `${protocol}-${hash("sha256", JSON.stringify([id, ...names])).slice(0, 32)}`;
}
