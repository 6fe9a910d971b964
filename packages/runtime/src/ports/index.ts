import type { Format } from "#contracts";
import type { AgentStore } from "./agents.ts";
import type { Artifacts, Log } from "./log.ts";
import type { Memories } from "./memories.ts";
import type { Permits } from "./permits.ts";
import type { Purge } from "./purge.ts";
import type { Schedules } from "./schedules.ts";
import type { Tenants } from "./tenants.ts";
import type { Usage } from "./usage.ts";
import type { Deliveries, Webhooks } from "./webhooks.ts";
import type { Workers } from "./workers.ts";

export * from "./agents.ts";
export * from "./bus.ts";
export * from "./census.ts";
export * from "./clock.ts";
export * from "./feed.ts";
export * from "./log.ts";
export * from "./memories.ts";
export * from "./permits.ts";
export * from "./public-subjects.ts";
export * from "./purge.ts";
export * from "./run-key.ts";
export * from "./schedules.ts";
export * from "./tenants.ts";
export * from "./usage.ts";
export * from "./webhooks.ts";
export * from "./workers.ts";

/** All durable data. Postgres holds it in production, and memory in unit tests and the simulator. */
export type Store = {
  /** What may be written, as of now. It costs a query only while the format is not the newest. */
  format: () => Promise<Format>;
  log: Log;
  artifacts: Artifacts;
  memories: Memories;
  workers: Workers;
  permits: Permits;
  agents: AgentStore;
  tenants: Tenants;
  schedules: Schedules;
  webhooks: Webhooks;
  deliveries: Deliveries;
  usage: Usage;
  /** The store in memory has none: it keeps everything until its process ends. */
  purge?: Purge;
};
