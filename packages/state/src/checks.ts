import {
  type Agent,
  type Check,
  CONFIRM,
  DEFAULT_POOL,
  event,
  FILE_CHECK,
  type Guard,
  type NewEvent,
  type SourcedClause,
  toolOf,
} from "#contracts";
import type { RunState } from "./run.ts";
import { nextCallId } from "./tasks.ts";

export const SHELL = "shell";

/** The call that carries out a check. The finalizer looks at `calls` and a `schema` itself, and a model is the `judge`. */
export function callFor(check: Check): { tool: string; arguments: unknown } | undefined {
  switch (check.kind) {
    case "command":
      return {
        tool: SHELL,
        arguments: { command: check.run, timeoutMs: check.timeoutMs ?? CHECK_TIMEOUT_MS },
      };
    case "file":
      return { tool: FILE_CHECK, arguments: { path: check.path } };
    case "http":
      return { tool: check.tool ?? "http", arguments: { url: check.url } };
    case "sql":
      return { tool: check.tool ?? "sql", arguments: { query: check.query, params: check.params } };
    case "tool":
      return { tool: check.tool, arguments: check.arguments ?? {} };
    case "human":
      return { tool: CONFIRM, arguments: { question: check.question } };
    case "calls":
    case "schema":
    case "judge":
      return undefined;
  }
}

export const CHECK_TIMEOUT_MS = 600_000;

export function describeCheck(check: Check): string {
  switch (check.kind) {
    case "command":
      return `\`${check.run}\` exits with 0`;
    case "file":
      return `${check.path} ${check.exists === false ? "does not exist" : "exists"}${conditions(check, "contains", "sha256")}`;
    case "http":
      return `GET ${check.url} succeeds${conditions(check, "status", "contains")}`;
    case "sql":
      return `\`${check.query}\` holds${conditions(check, "rowCount", "equals")}`;
    case "tool":
      return `${check.tool} succeeds${conditions(check, "contains", "equals")}`;
    case "calls": {
      const times =
        check.count === undefined ? "at least once" : check.count === 1 ? "once" : `${check.count} times`;
      return `${check.tool} is called with success ${times}${conditions(check, "arguments", "approved")}`;
    }
    case "schema":
      return "The answer is JSON that fits the schema";
    case "judge":
      return check.statement;
    case "human":
      return check.question;
  }
}

function conditions<Fields extends Check>(check: Fields, ...names: (keyof Fields & string)[]): string {
  const given = names.filter((name) => check[name] !== undefined);
  return given.map((name) => ` (${name}: ${JSON.stringify(check[name])})`).join("");
}

export function usesFolder({ check }: Pick<SourcedClause, "check">): boolean {
  return check.kind === "command" || check.kind === "file";
}

/** Whether a run of this agent, or a child of it, can reach the folder by a tool. */
export function mayUseFolder({ tools, definition }: Agent): boolean {
  return tools.some((tool) => tool.folder) || (definition.planning?.allowAgents?.length ?? 0) > 0;
}

/** The tool that a check needs and the agent wasn't granted. Commands and files need no grant: they are confined. */
export function ungrantedTool(agent: Agent, check: Check): string | undefined {
  if (check.kind !== "http" && check.kind !== "sql" && check.kind !== "tool") return undefined;
  const name = callFor(check)?.tool ?? "";
  return toolOf(agent, name) ? undefined : name;
}

type CallRequest = Pick<
  NewEvent<"tool.requested">["data"],
  "taskId" | "tool" | "arguments" | "origin" | "clauseId"
>;

/** Requests the run's next call, or the one `skip` calls after it, from the pool that serves its tool. */
export function requestCall(
  run: RunState,
  agent: Agent,
  request: CallRequest,
  skip = 0,
): NewEvent<"tool.requested"> {
  const tool = toolOf(agent, request.tool);
  const pool = tool?.pool === DEFAULT_POOL ? undefined : tool?.pool;
  const where = { pool, folder: tool?.folder, sticky: (tool?.sticky && !tool.folder) || undefined };
  return event("tool.requested", { callId: nextCallId(run, skip), ...request, ...where });
}

export function describeGuard({ kind, globs, cleanRoom }: Guard): string {
  const list = globs.join(", ");
  if (kind === "writeScope") return globs.length > 0 ? `Only these paths change: ${list}` : "No file changes";
  if (kind === "protect") return `These paths stay as they are: ${list}`;
  const additions = cleanRoom
    ? "You may add tests, to old files too. Checks run on a clean copy, without your changes to ignored files"
    : "New tests go in new files";
  return (
    "Existing tests, and how they are run, stay as they are. That takes in their data, their runner and its " +
    `settings, Makefiles, the scripts in package.json and the scripts that run them. ${additions}. ` +
    "Only the caller can lift this, with --allow-test-changes or allowTestChanges"
  );
}
