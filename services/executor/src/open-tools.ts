import type { Tool } from "#contracts";
import { inTime, type Runtime } from "#runtime";

const CLOSE_TIMEOUT_MS = 10_000;

/** Runners in one process may share a tool, and only the last to stop closes it. */
const holders = new WeakMap<Tool, number>();

export type OpenTools = {
  hold(tool: Tool): void;
  /** It never throws, and doesn't wait for ever: the executor must still stop. */
  close(): Promise<void>;
};

/** The tools that an executor must close when it stops. */
export function openTools({ clock, logger }: Runtime): OpenTools {
  const held = new Set<Tool>();

  async function release(tool: Tool): Promise<void> {
    const others = (holders.get(tool) ?? 1) - 1;
    holders.set(tool, others);
    if (others > 0) return;
    try {
      await inTime({ clock, logger }, () => tool.close?.(), { ms: CLOSE_TIMEOUT_MS });
    } catch (err) {
      logger.warn({ err, tool: tool.name }, "could not close a tool");
    }
  }

  return {
    hold(tool) {
      if (!tool.close || held.has(tool)) return;
      held.add(tool);
      holders.set(tool, (holders.get(tool) ?? 0) + 1);
    },
    async close() {
      const tools = [...held];
      held.clear();
      await Promise.all(tools.map(release));
    },
  };
}
