import { z } from "zod";
import { messageOf, parseUserData, SuretyError, takesAnObject, toJson } from "#base";
import type { ArtifactRef, Evidence } from "./artifact.ts";
import type { Guard } from "./contract.ts";
import { DEFAULT_POOL, Id, type JsonSchema, Version } from "./names.ts";
import { type ContextReader, ContextSchema, parsingContext, type RunScope } from "./run-scope.ts";
import type { Pending } from "./waits.ts";

/** What may follow an interrupted attempt: a read runs again, an idempotent one too, a write never blindly. */
export const Effect = z.enum(["read", "idempotent", "write"]);
export type Effect = z.infer<typeof Effect>;

export const FolderAccess = z.enum(["read", "write"]);
export type FolderAccess = z.infer<typeof FolderAccess>;

/** What a tool that works in the run's folder must respect. Globs and paths are relative to `dir`. */
export type FolderRules = {
  /** The hash that this task last saw for a path. */
  seenHash(path: string): string | undefined;
  /** Judged on the run's final difference. Refusing a protected write early only spares the repair. */
  guards: readonly Guard[];
  /** The task's declared write scope: it may write nowhere else. */
  confineTo?: readonly string[];
  /** Scopes that other tasks or runs hold. */
  foreign: readonly string[];
  /** Absolute paths that must stay out of reach, such as Surety's data folder. */
  hidden: readonly string[];
  /** For a check: a sandbox shows `dir` in the folder's place, and a shell runs `prelude` before the command. */
  room?: { dir: string; mounts: readonly Mount[]; prelude: string };
};

/** Without `from`, an empty folder that may be written. */
export type Mount = { from?: string; to: string; writable?: boolean };

export type ToolContext<Context = unknown> = RunScope<Context> & {
  callId: string;
  /** The same on every attempt of a call, and on no other call. */
  idempotencyKey: string;
  /** Fires on timeout, cancellation and the deadline. */
  signal: AbortSignal;
  dir: string;
  folder: FolderRules;
  /** A secret's value. It is masked wherever it turns up in a result. */
  secret(name: string): string;
  /** Keeps content as an artifact, which is committed with the call's result. */
  store(content: string | Uint8Array, about: { mediaType: string; name?: string }): ArtifactRef;
};

export type ToolOutputFields = {
  /** What the model reads. A long text is cut there, and kept whole as an artifact. */
  text: string;
  /** `unknown` says that the effect may or may not have happened. */
  status?: "ok" | "error" | "timeout" | "unknown";
  /** Small values that keep the tool's own meaning, such as an exit code. They go in the event. */
  facts?: Record<string, unknown>;
  /** The whole result, for a check to look at. It is not stored. */
  value?: unknown;
  evidence?: Evidence[];
  /** File hashes, by path, that the model has now seen. */
  seen?: Record<string, string>;
};

/** Registered, so that an output is known even when it comes from another copy of this module. */
const OUTPUT: unique symbol = Symbol.for("surety.toolOutput");
export type ToolOutput = ToolOutputFields & { [OUTPUT]: true };

/** A result with more to say than a string or JSON does. */
export function toolOutput(fields: ToolOutputFields): ToolOutput {
  return { ...fields, [OUTPUT]: true };
}

export function isToolOutput(result: unknown): result is ToolOutput {
  return typeof result === "object" && result !== null && OUTPUT in result;
}

export type Reconciliation =
  { status: "done"; output?: unknown } | { status: "not_done" } | { status: "unknown" } | Pending;

type Awaitable<Value> = Value | Promise<Value>;

export type ToolDefinition<Args, Context = unknown, Given = Context> = {
  name: string;
  description: string;
  version?: string;
  input: z.ZodType<Args>;
  /** What the model is shown, where that isn't derived from `input`. */
  inputSchema?: JsonSchema;
  /** What it needs of the run's context. A run whose context doesn't fit is refused. */
  context?: z.ZodType<Context, Given>;
  /** The secrets that are fetched before each call. If absent, all those with an `async` function. */
  secrets?: readonly string[];
  effect?: Effect | ((args: Args) => Effect);
  /** The tool works in the run's folder. Writing takes the run's lock and baseline first. */
  folder?: FolderAccess;
  /** It has no effect outside that folder, so an interruption is no unknown effect. */
  confined?: boolean;
  /** It runs commands in a sandbox that can show a clean room. */
  sandboxed?: boolean;
  approval?: boolean | ((args: Args, run: RunScope<Context>) => Awaitable<boolean>);
  /** The run's user may give the approval that this tool asks for, though none that policy or a guard asks for. */
  approver?: "user";
  timeoutMs?: number | ((args: Args) => number);
  pool?: string;
  /** It keeps something for a run between calls, such as a page. So they go to one executor, while that lives. */
  sticky?: boolean;
  /** How often a `read` or `idempotent` call that throws is tried in all. */
  retry?: { attempts: number };
  run(args: Args, context: ToolContext<Context>): unknown;
  /** Asks the outside world whether an interrupted attempt took effect. */
  reconcile?(args: Args, context: ToolContext<Context>): Awaitable<Reconciliation>;
  /** Turns the payload of the signal that `run` waited for into the result. It may run twice, so it must not write. */
  onSignal?(args: Args, payload: unknown): unknown;
  /** Looks, independently of `run`, whether the effect is really there. */
  verify?(args: Args, output: unknown, context: ToolContext<Context>): Awaitable<boolean>;
  /** Lets go of what the tool holds open, when its runner or executor stops. Another may use it afterwards. */
  close?(): Awaitable<unknown>;
};

/** A definition with its defaults filled in. Its functions take arguments that `input` has parsed. */
export interface Tool<Args = unknown, Context = unknown> extends ContextReader<Context> {
  readonly description: string;
  readonly version: string;
  readonly input: z.ZodType<Args>;
  readonly inputSchema: JsonSchema;
  readonly secrets?: readonly string[];
  readonly folder?: FolderAccess;
  readonly confined: boolean;
  /** Whatever its arguments. */
  readonly onlyReads?: boolean;
  readonly sandboxed?: boolean;
  readonly pool: string;
  readonly sticky?: boolean;
  readonly approver?: "user";
  readonly retry?: { attempts: number };
  effect(args: Args): Effect;
  needsApproval(args: Args, run: RunScope): Awaitable<boolean>;
  timeoutMs(args: Args): number;
  run(args: Args, context: ToolContext): unknown;
  reconcile?(args: Args, context: ToolContext): Awaitable<Reconciliation>;
  onSignal?(args: Args, payload: unknown): unknown;
  verify?(args: Args, output: unknown, context: ToolContext): Awaitable<boolean>;
  close?(): Awaitable<unknown>;
}

export const DEFAULT_TOOL_TIMEOUT_MS = 60_000;

export const Callback = z.custom((value) => typeof value === "function", "expected a function");

const Settings = z.strictObject({
  name: z.string().regex(/^@?[A-Za-z0-9_-]{1,64}$/, "use 1 to 64 letters, digits, _ or -"),
  description: z.string(),
  version: Version.optional(),
  /** Listed for the message on an unknown field. `schemaForModel` is what checks it. */
  input: z.unknown().optional(),
  inputSchema: z.unknown().optional(),
  context: ContextSchema.optional(),
  secrets: z.array(z.string()).optional(),
  effect: z.union([Effect, Callback]).optional(),
  folder: FolderAccess.optional(),
  confined: z.boolean().optional(),
  sandboxed: z.boolean().optional(),
  approval: z.union([z.boolean(), Callback]).optional(),
  approver: z.literal("user").optional(),
  timeoutMs: z
    .union([
      z
        .int()
        .positive()
        .max(2 ** 31 - 60_000),
      Callback,
    ])
    .optional(),
  pool: Id.optional(),
  sticky: z.boolean().optional(),
  retry: z.strictObject({ attempts: z.int().min(1).max(100) }).optional(),
  run: Callback,
  onSignal: Callback.optional(),
  reconcile: Callback.optional(),
  verify: Callback.optional(),
  close: Callback.optional(),
});

export function defineTool<Args, Context = unknown, Given = Context>(
  written: ToolDefinition<Args, Context, Given>,
): Tool<Args, Given> {
  const definition = parsingContext(written, ["approval", "run", "reconcile", "verify"]) as ToolDefinition<
    Args,
    unknown,
    Given
  >;
  const { input, ...settings } = definition;
  const owner = `tool "${definition.name}"`;
  parseUserData(Settings, settings, owner);
  const { effect = "write", approval = false, timeoutMs = DEFAULT_TOOL_TIMEOUT_MS, ...rest } = definition;
  if (definition.retry && effect === "write") {
    throw new SuretyError(
      "invalid_config",
      `A write is never retried, so ${owner} can't have retry. Remove it, or set effect to "read" or "idempotent".`,
    );
  }
  const inputSchema = definition.inputSchema ?? schemaForModel(input, owner);
  if (!takesAnObject(inputSchema)) {
    throw new SuretyError(
      "invalid_config",
      `The input of ${owner} must be an object, as a model's arguments are. Wrap it: z.object({ value: … }).`,
    );
  }
  return Object.freeze({
    ...rest,
    version: definition.version ?? "1",
    inputSchema,
    confined: definition.confined ?? false,
    onlyReads: effect === "read",
    pool: definition.pool ?? DEFAULT_POOL,
    effect: checked(effect, Effect, `The effect of ${owner} must be "read", "idempotent" or "write"`),
    needsApproval: typeof approval === "function" ? approval : () => approval,
    timeoutMs: checked(timeoutMs, z.number(), `The timeoutMs of ${owner} must be a number`),
  });
}

/** A setting as a function of the arguments. What a user's function returns goes into the log, so it is parsed. */
function checked<Args, Value extends string | number>(
  setting: Value | ((args: Args) => Value),
  schema: z.ZodType,
  rule: string,
): (args: Args) => Value {
  if (typeof setting !== "function") return () => setting;
  return (args) => {
    const value = setting(args);
    if (schema.safeParse(value).success) return value;
    // Nobody else will wait for a promise, and its rejection must not end the process.
    Promise.resolve(value).catch(() => undefined);
    throw new SuretyError("invalid_config", `${rule}, but its function gave ${toJson(value)}.`);
  };
}

/** `$schema` is left out because some providers refuse it. */
export function schemaForModel(schema: z.ZodType, owner: string): JsonSchema {
  try {
    const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
    return rest;
  } catch (error) {
    throw new SuretyError(
      "invalid_config",
      `The schema of ${owner} must be a zod schema of JSON values, such as z.object({}): ${messageOf(error)}.`,
    );
  }
}
