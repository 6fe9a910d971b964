import { setTimeout as sleep } from "node:timers/promises";

const then = (tool, dependency) => ({ id: tool, kind: "tool", tool, arguments: {}, dependsOn: [dependency] });

/** Its waits span several faults. It ends only if its start, its sleep and its signal all wake it. */
export const WAITING_ORDER = {
  startInMs: 2_000,
  input: {
    agentId: "clerk",
    request: "Follow the plan.",
    conversationId: "waits",
    plan: {
      tasks: [
        { id: "nap", kind: "sleep", seconds: 4 },
        { id: "paid", kind: "signal", name: "paid" },
        then("charge", "nap"),
        then("send", "paid"),
      ],
    },
  },
  /** The signal comes twice, and may be early or late. */
  afterwards: async (client, runId, inMs) => {
    for (const pauseMs of [inMs * 4, 2_000]) {
      await sleep(pauseMs);
      await client.signal(runId, { id: "payment", name: "paid" });
    }
  },
};
