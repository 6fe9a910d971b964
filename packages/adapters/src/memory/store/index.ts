import { type Format, NEWEST_FORMAT } from "#contracts";
import type { Clock, Store } from "#runtime";
import { memoryAgents } from "./agents.ts";
import { memoryArtifacts } from "./artifacts.ts";
import { memoryLog } from "./log.ts";
import { memoryMemories } from "./memories.ts";
import type { Runs } from "./runs.ts";
import { memorySchedules } from "./schedules.ts";
import { memoryTenants } from "./tenants.ts";
import { memoryUsage } from "./usage.ts";
import { memoryWebhooks } from "./webhooks.ts";
import { memoryWorkers } from "./workers.ts";

/** The whole store in this process. It has no timers and no randomness, so a simulation repeats exactly. */
export function memoryStore(clock: Clock, format: () => Format = () => NEWEST_FORMAT): Store {
  const runs: Runs = new Map();
  const { agents, isRetired } = memoryAgents(clock, runs);
  const { artifacts, keepArtifact } = memoryArtifacts();
  const { memories, keepMemory } = memoryMemories();
  const { webhooks, deliveries, keepNotices } = memoryWebhooks();
  const log = memoryLog(runs, { isRetired, keepArtifact, keepMemory, keepNotices });
  return {
    format: async () => format(),
    log,
    artifacts,
    memories,
    agents,
    tenants: memoryTenants(clock),
    schedules: memorySchedules(),
    webhooks,
    deliveries,
    usage: memoryUsage(runs),
    ...memoryWorkers(clock, runs),
  };
}
