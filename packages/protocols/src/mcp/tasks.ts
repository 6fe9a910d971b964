import type { DetailedTask, TaskStore } from "@modelcontextprotocol/server/ext/tasks";
import { SuretyError } from "#base";
import type { Client } from "#client";
import { Id } from "#contracts";
import { resultOf } from "./result.ts";

/** MCP's tasks, for clients that have the extension. A task is its run, so it outlasts any connection and gateway. */
export function runsAsTasks(client: Client): TaskStore {
  async function get(taskId: string): Promise<DetailedTask | undefined> {
    const [run] = Id.safeParse(taskId).success
      ? (await client.list({ rootRunId: taskId, oldestFirst: true, limit: 1 })).runs
      : [];
    if (run?.runId !== taskId) return undefined;
    const { result, waiting } = await client.get(taskId);
    const [createdAt, lastUpdatedAt] = [
      new Date(run.createdAt).toISOString(),
      new Date(run.updatedAt).toISOString(),
    ];
    const task = { taskId, createdAt, lastUpdatedAt, ttlMs: null, pollIntervalMs: 1000 };
    if (!result) return { ...task, status: "working", statusMessage: waiting?.[0]?.description };
    if (result.outcome === "cancelled") return { ...task, status: "cancelled" };
    return { ...task, status: "completed", result: await resultOf(client, taskId, result) };
  }

  return {
    get,
    async create({ context }) {
      const task = await get(String(context?.runId));
      if (!task) throw new SuretyError("unknown_run", "The run has been purged.");
      const { taskId, createdAt, lastUpdatedAt, ttlMs, pollIntervalMs } = task;
      return { taskId, createdAt, lastUpdatedAt, ttlMs, pollIntervalMs, status: "working" };
    },
    update: async (taskId) => (await get(taskId)) !== undefined,
    async cancel(taskId) {
      const task = await get(taskId);
      if (task?.status === "working") await client.cancel(taskId, { reason: "its MCP task was cancelled" });
      return task !== undefined;
    },
  };
}
