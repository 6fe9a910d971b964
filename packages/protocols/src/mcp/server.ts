import { randomUUID } from "node:crypto";
import { type CallToolResult, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { declaresTasksExtension, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { brief } from "#base";
import type { RunEvent, RunInput } from "#contracts";
import { type Peer, runIdFor } from "../peer.ts";
import { resultOf, Summary } from "./result.ts";
import { runsAsTasks } from "./tasks.ts";

const Arguments = z.object({
  request: z.string().min(1).describe("The whole task. The agent sees nothing else of your conversation."),
  checks: z
    .array(z.string())
    .optional()
    .describe("Commands that must exit with 0 for the task to count as completed."),
  repository: z
    .string()
    .optional()
    .describe("One of the server's repositories, to work on a private checkout."),
  conversationId: z.string().optional().describe("Calls with the same one are turns of one conversation."),
});

/** Surety's own MCP tools send it, and any client may. */
const IDEMPOTENCY_KEY = "surety/idempotencyKey";

export type Terms = {
  /** Where the transport has named the call's run already. With `resumes`, that run has been submitted. */
  call?: { runId: string; resumes?: boolean };
  /** The protocol says that a call which is given up is cancelled, and not merely disconnected. */
  abortCancels: boolean;
  onCall?(result: Promise<unknown>): void;
};

export function keyedRunId(
  peer: Peer,
  agentId: unknown,
  meta: Record<string, unknown> = {},
): string | undefined {
  return meta[IDEMPOTENCY_KEY] === undefined
    ? undefined
    : runIdFor("mcp", peer, agentId, meta[IDEMPOTENCY_KEY]);
}

/** Each active agent is a tool, and each call a run. */
export async function mcpServer(peer: Peer, terms: Terms): Promise<McpServer> {
  const tasks = new TasksExtension(runsAsTasks(peer.client), {
    defaultTtlMs: null,
    defaultPollIntervalMs: 1000,
  });
  const server = new McpServer(
    { name: "surety", version: "1" },
    { capabilities: { tools: { listChanged: false } }, extensions: [tasks] },
  );
  async function call(agentId: string, args: z.infer<typeof Arguments>, context: ServerContext) {
    const runId =
      terms.call?.runId ??
      keyedRunId(peer, agentId, context.mcpReq._meta) ??
      runIdFor("mcp", peer, randomUUID());
    if (!terms.call?.resumes) await peer.client.submit({ runId, agentId, ...inputOf(args) });
    if (declaresTasksExtension(context)) return tasks.create(context, { context: { runId } });
    return follow(peer, runId, context, terms);
  }
  for (const { id, description = `Gives a task to the agent ${id}.` } of await peer.client.agents.active()) {
    server.registerTool(
      id,
      { description, inputSchema: Arguments, outputSchema: Summary },
      (args, context) => {
        const result = call(id, args, context);
        terms.onCall?.(result);
        return result;
      },
    );
  }
  return server;
}

function inputOf({ request, checks = [], repository, conversationId }: z.infer<typeof Arguments>): RunInput {
  const acceptance = checks.map((run, index) => ({
    id: `check-${index + 1}`,
    check: { kind: "command" as const, run },
  }));
  return {
    request,
    conversationId,
    ...(repository && { source: { repository } }),
    ...(acceptance.length > 0 && { contract: { acceptance } }),
  };
}

async function follow(
  { client, stopping }: Peer,
  runId: string,
  { mcpReq }: ServerContext,
  terms: Terms,
): Promise<CallToolResult> {
  const progressToken = mcpReq._meta?.progressToken;
  try {
    for await (const event of client.follow(runId, { signal: AbortSignal.any([mcpReq.signal, stopping]) })) {
      if (event.type === "run.finished") return await resultOf(client, runId, event.data.result);
      if (event.type === "model.delta" || progressToken === undefined) continue;
      const message = progressOf(event);
      if (message)
        await mcpReq.notify({
          method: "notifications/progress",
          params: { progressToken, progress: event.seq, message },
        });
    }
  } catch (error) {
    if (!mcpReq.signal.aborted && !stopping.aborted) throw error;
    if (terms.abortCancels && !stopping.aborted)
      await client.cancel(runId, { reason: "its MCP call was cancelled" });
  }
  return {
    isError: true,
    content: [
      {
        type: "text",
        text: `The server is stopping, and run ${runId} goes on. Don't ask for the task again.`,
      },
    ],
  };
}

function progressOf({ type, data, runId }: RunEvent): string | undefined {
  switch (type) {
    case "run.accepted":
      return `Run ${runId} is accepted.`;
    case "tool.requested":
      return data.origin === "runtime" ? undefined : `Calling ${data.tool}.`;
    case "approval.requested":
      return `Waiting for a person to decide approval ${data.approvalId}.`;
    case "input.requested":
      return `Waiting for an answer, in Surety's console: ${brief(data.question, 300)}`;
    case "validation.started":
      return `Checking the work, round ${data.round}.`;
    default:
      return undefined;
  }
}
