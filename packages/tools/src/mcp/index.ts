import { createHash } from "node:crypto";
import { z } from "zod";
import { brief, parseUserData, SuretyError } from "#base";
import { DEFAULT_TOOL_TIMEOUT_MS, defineTool, Effect, type Tool, toolOutput } from "#contracts";
import { SHARED_OPTIONS, TIMEOUT_MARGIN_MS, Timeout } from "../settings.ts";
import { causeOf } from "../web/failure.ts";
import { resultOf } from "./result.ts";

const DEFAULT_IDLE_MS = 600_000;
const MAX_NAME_CHARS = 64;

const Strings = z.record(z.string(), z.string());

/** Tools are named as the server names them. */
const CHOICES = {
  ...SHARED_OPTIONS,
  prefix: z.string().optional(),
  only: z.array(z.string()).optional(),
  /** A server's own hints are not trusted: a tool that isn't named here is a write. */
  effects: z.record(z.string(), Effect).optional(),
  /** True asks before every tool that isn't a read. */
  approval: z.union([z.boolean(), z.array(z.string())]).optional(),
  idleMs: Timeout.optional(),
};
const OverStdio = z.strictObject({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: Strings.optional(),
  cwd: z.string().optional(),
  ...CHOICES,
});
const OverHttp = z.strictObject({
  url: z.url({ protocol: /^https?$/ }),
  headers: Strings.optional(),
  ...CHOICES,
});
export type McpOptions = z.input<typeof OverStdio> | z.input<typeof OverHttp>;

/** The tools of an MCP server. It is asked for their list now, and connected to again on the first call. */
export async function mcp(options: McpOptions): Promise<Tool[]> {
  const {
    prefix = "",
    only,
    effects = {},
    approval = false,
    pool,
    timeoutMs = DEFAULT_TOOL_TIMEOUT_MS,
    idleMs = DEFAULT_IDLE_MS,
    ...server
  } = parseUserData("url" in options ? OverHttp : OverStdio, options, "options of mcp()");
  const { connect, isTimeout, mayHaveRun, nameOf } = await import("./connect.ts");
  const { Link } = await import("./link.ts");

  const lister = await connect(server);
  const { tools } = await lister.listTools().finally(() => lister.close());
  const names = tools.map((tool) => tool.name);
  const named = [...(only ?? []), ...Object.keys(effects), ...(Array.isArray(approval) ? approval : [])];
  const stranger = named.find((name) => !names.includes(name));
  if (stranger !== undefined) {
    throw new SuretyError(
      "invalid_config",
      `The ${nameOf(server)} has no tool "${stranger}"; it has ${brief(names.join(", "), 500)}.`,
    );
  }

  // A server may keep state for its client, and workspaces must not share that.
  const links = new Map<string, InstanceType<typeof Link>>();
  function close() {
    const closing = [...links.values()].map((link) => link.close());
    links.clear();
    return Promise.all(closing);
  }
  const effectOf = new Map(Object.entries(effects));
  return tools
    .filter(({ name }) => only?.includes(name) ?? true)
    .map(({ name, title, description, inputSchema: declared }) => {
      // Some providers refuse $schema, or an object without properties.
      const { $schema: _, properties = {}, ...schema } = declared;
      const effect = effectOf.get(name) ?? "write";
      return defineTool({
        name: nameForModel(prefix + name),
        description: description ?? title ?? name,
        // The server checks arguments against its own schema.
        input: z.record(z.string(), z.unknown()),
        inputSchema: { ...schema, properties },
        effect,
        approval: Array.isArray(approval) ? approval.includes(name) : approval && effect !== "read",
        pool,
        timeoutMs: timeoutMs + TIMEOUT_MARGIN_MS,
        close,
        run(args, context) {
          const { workspaceId, signal, idempotencyKey } = context;
          const link = links.get(workspaceId) ?? new Link(server, idleMs);
          links.set(workspaceId, link);
          return link.use((client) => {
            signal.throwIfAborted();
            const call = { name, arguments: args, _meta: { "surety/idempotencyKey": idempotencyKey } };
            // Given an output schema, the library would refuse a result with the code for bad arguments.
            const toolDefinition = { name, inputSchema: declared };
            return client.callTool(call, { signal, timeout: timeoutMs, toolDefinition }).then(
              (result) => resultOf(result, context, effect !== "read"),
              (error) => {
                const failure = `The call to the ${nameOf(server)} failed: ${brief(causeOf(error), 1000)}.`;
                return effect !== "read" && mayHaveRun(error)
                  ? toolOutput({ status: "unknown", text: `${failure} It may have taken effect.` })
                  : toolOutput({ status: isTimeout(error) ? "timeout" : "error", text: failure });
              },
            );
          });
        },
      });
    });
}

/** MCP allows names that providers refuse. The hash keeps two that were changed apart. */
function nameForModel(name: string): string {
  const plain = name.replace(/[^\w-]/g, "_");
  if (plain === name && name.length <= MAX_NAME_CHARS) return name;
  return `${plain.slice(0, MAX_NAME_CHARS - 7)}_${createHash("sha256").update(name).digest("hex").slice(0, 6)}`;
}
