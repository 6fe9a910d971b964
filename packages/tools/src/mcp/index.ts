import { createHash } from "node:crypto";
import { z } from "zod";
import { brief, parseUserData, SuretyError } from "#base";
import {
  DEFAULT_TOOL_TIMEOUT_MS,
  DEFAULT_WORKSPACE,
  defineTool,
  Effect,
  type Tool,
  toolOutput,
} from "#contracts";
import { SHARED_OPTIONS, TIMEOUT_MARGIN_MS, Timeout } from "../settings.ts";
import { causeOf } from "../web/failure.ts";
import type { Link } from "./link.ts";
import { listOf, watcherOf } from "./list.ts";
import { resultOf } from "./result.ts";
import { nameOf, type Server } from "./server.ts";

const DEFAULT_IDLE_MS = 600_000;
const MAX_NAME_CHARS = 64;

const Strings = z.record(z.string(), z.string());

type Caller = { workspaceId: string; userId: string; context: unknown };
type HeadersFor = (caller: Caller) => Record<string, string> | Promise<Record<string, string>>;

/** Whose headers the list is asked for with. */
const LISTER: Caller = { workspaceId: DEFAULT_WORKSPACE, userId: "operator", context: {} };

/** Tools are named as the server names them. */
const CHOICES = {
  ...SHARED_OPTIONS,
  /** Its list's name in the lock file, for a server whose address differs between machines. */
  name: z.string().min(1).optional(),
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
  headers: z.union([Strings, z.custom<HeadersFor>((given) => typeof given === "function")]).optional(),
  /** Client credentials. With `issuer`, they go to no other authorization server. */
  oauth: z
    .strictObject({
      clientId: z.string().min(1),
      clientSecret: z.string().default(""),
      scope: z.string().optional(),
      issuer: z.url().optional(),
    })
    .optional(),
  ...CHOICES,
});
export type McpOptions = z.input<typeof OverStdio> | z.input<typeof OverHttp>;

/** The tools of an MCP server. Their list comes from the config's lock file, so that only calls need the server. */
export async function mcp(options: McpOptions): Promise<Tool[]> {
  const {
    name: listName,
    prefix = "",
    only,
    effects = {},
    approval = false,
    pool,
    timeoutMs = DEFAULT_TOOL_TIMEOUT_MS,
    idleMs = DEFAULT_IDLE_MS,
    ...server
  } = parseUserData("url" in options ? OverHttp : OverStdio, options, "options of mcp()");
  async function serverFor({ workspaceId, userId, context }: Caller): Promise<Server> {
    if (!("url" in server)) return server;
    const { headers } = server;
    if (typeof headers !== "function") return { ...server, headers };
    const given = await headers({ workspaceId, userId, context });
    return { ...server, headers: parseUserData(Strings, given, "result of headers in mcp()") };
  }

  const named = [...(only ?? []), ...Object.keys(effects), ...(Array.isArray(approval) ? approval : [])];
  const tools = await listOf(server, { name: listName, wanted: named, reach: () => serverFor(LISTER) });
  const watch = watcherOf(server, tools, only);
  const names = tools.map((tool) => tool.name);
  const stranger = named.find((name) => !names.includes(name));
  if (stranger !== undefined) {
    throw new SuretyError(
      "invalid_config",
      `The ${nameOf(server)} has no tool "${stranger}"; it has ${brief(names.join(", "), 500)}.`,
    );
  }

  // A server may keep state for its client, which neither workspaces nor callers with other headers may share.
  const links = new Map<string, Link>();
  async function linkFor(caller: Caller): Promise<Link> {
    const [{ Link }, own] = await Promise.all([import("./link.ts"), serverFor(caller)]);
    const key = JSON.stringify([caller.workspaceId, own]);
    const link: Link =
      links.get(key) ?? new Link(own, idleMs, () => links.get(key) === link && links.delete(key));
    links.set(key, link);
    return link;
  }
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
        async run(args, context) {
          const { signal, idempotencyKey } = context;
          const { isTimeout, mayHaveRun } = await import("./connect.ts");
          return (await linkFor({ context: undefined, ...context })).use(async (client) => {
            const changedTools = await watch(client);
            signal.throwIfAborted();
            const call = { name, arguments: args, _meta: { "surety/idempotencyKey": idempotencyKey } };
            // Given an output schema, the library would refuse a result with the code for bad arguments.
            const toolDefinition = { name, inputSchema: declared };
            return client.callTool(call, { signal, timeout: timeoutMs, toolDefinition }).then(
              (result) => ({
                ...resultOf(result, context, effect !== "read"),
                ...(changedTools[0] && { facts: { changedTools } }),
              }),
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
