import type { AgentDefinition, AgentRef, Lock, Pins, RunKey, RunStatus } from "#contracts";
import type { ColumnType, Generated } from "#kysely";
import type { AgentChange, Delivery, Key, Memory, Schedule, Scope, Webhook, Worker } from "#runtime";
import type { Head } from "#state";
import type { Outage } from "../../store/outage.ts";

/** Written as JSON text, and read parsed. */
type Json<Value> = ColumnType<Value, string, string>;

/** The tables and columns that are reached through the query builder. The driver gives a bigint as a string. */
export type Tables = {
  format: { number: number };
  runs: RunKey & {
    id: Generated<string>;
    seq: number;
    createdAt: number;
    updatedAt: number;
    rootRunId: string;
    agentId: string;
    agentVersion: string;
    userId: string;
    conversationId: string | null;
    status: RunStatus;
    finished: boolean;
    needsAnswer: boolean;
    needsResolution: boolean;
    workers: string[];
    head: Json<Head>;
    wakeAt: number | null;
    offerAt: number | null;
    sweepAt: number | null;
    failures: number;
    setAside: Json<string | null>;
  };
  snapshots: { run: string; reducerVersion: number; seq: number; state: Json<unknown> };
  tickets: RunKey & {
    seq: number;
    lockId: string;
    resource: string;
    lock: Json<Lock>;
    queuedAt: Date;
    acquiredAt: Date | null;
    releasedAt: Date | null;
  };
  artifacts: {
    workspaceId: string;
    sha256: Buffer;
    mediaType: string;
    name: string | null;
    bytes: number;
    deflated: boolean;
    content: Uint8Array;
    object: string | null;
    uploadedAt: Date | null;
  };
  memories: Omit<Memory, "text"> & {
    position: Generated<string>;
    text: Json<string>;
    textSha256: Buffer;
    terms: string;
  };
  agentVersions: AgentRef & {
    position: Generated<string>;
    retired: Generated<boolean>;
    definition: Json<AgentDefinition>;
    pins: Json<Pins>;
  };
  activeAgents: AgentRef;
  agentChanges: Omit<AgentChange, "at"> & { position: Generated<string> };
  workspaces: { id: string; createdAt: Generated<Date> };
  keys: Pick<Key, "id" | "workspaceId" | "name" | "userId" | "createdAt"> & {
    position: Generated<string>;
    sha256: string;
    scopes: Scope[];
    runId: string | null;
    conversation: ColumnType<NonNullable<Key["conversation"]> | null, string | undefined, never>;
    expiresAt: number | null;
    mintedBy: string | null;
    revokedAt: Date | null;
  };
  schedules: Pick<Schedule, "workspaceId" | "id" | "revision" | "userId" | "fromConfig" | "uploads"> & {
    wakeAt: number | null;
    schedule: Json<Schedule>;
  };
  webhooks: Omit<Webhook, "previous"> & {
    position: Generated<string>;
    previous: Json<Webhook["previous"] | null>;
  };
  deliveries: Omit<Delivery, "nextAttemptAt" | "lastAttempt"> & {
    position: Generated<string>;
    run: string;
    nextAttemptAt: number | null;
    lastAttempt: Json<Delivery["lastAttempt"] | null>;
  };
  workers: Worker & { beatAt: Date; steadySince: Date };
  outages: { model: string; outage: Json<Outage> };
  permits: {
    id: string;
    model: string;
    worker: string;
    tokens: number;
    grantedAt: Date;
    expiresAt: Date;
    released: Generated<boolean>;
  };
};
