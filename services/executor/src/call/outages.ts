import type { Tool } from "#contracts";
import { type Runtime, retryOutages } from "#runtime";

/**
 * For the runtime's own tools, which read the store before they change anything. If one failed for an outage, so
 * might its run. The call's timeout still holds.
 */
export function outlastingOutages(runtime: Runtime, tool: Tool): Tool {
  return {
    ...tool,
    run: (args, context) =>
      retryOutages(runtime, async () => tool.run(args, context), {
        signal: context.signal,
        onOutage: ({ message }) => runtime.logger.warn({ callId: context.callId }, `Waiting: ${message}`),
      }),
  };
}
