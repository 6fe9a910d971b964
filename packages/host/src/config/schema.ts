import { z } from "zod";
import { AllowHosts, describeIssues, isRecord, parseUserData, SuretyError } from "#base";
import {
  type AgentLoader,
  Budget,
  type Config,
  HOOKS,
  Id,
  isAgent,
  Label,
  type Middleware,
  type Model,
  PolicyRule,
  parseAgent,
  type Retriever,
  ScheduleDefinition,
  ScheduleId,
  type Secret,
  type Tool,
} from "#contracts";
import { checkTiming, strictLoader } from "#runtime";

const isFunction = (value: unknown) => typeof value === "function";

/** Code passes as it is, and is known by its methods. */
function codeWith<Code>(methods: string[], advice: string) {
  return z.custom<Code>((code) => isRecord(code) && methods.every((name) => isFunction(code[name])), advice);
}

const Text = z.string().min(1);

const isMiddleware = (code: unknown) =>
  isRecord(code) && typeof code.name === "string" && HOOKS.some((hook) => isFunction(code[hook]));

/** An unset `process.env.NAME` is let through: only the process that uses a secret needs to have it. */
const isSecret = (secret: unknown) =>
  ["string", "function", "undefined"].includes(typeof secret) ||
  (isRecord(secret) && typeof secret.env === "string");

const Repository = z.strictObject({
  url: Text,
  setup: Text.optional(),
  env: z.record(Text, z.string()).optional(),
  secrets: z.array(Text).optional(),
  inputs: z.array(Text).optional(),
  cache: z.boolean().optional(),
});

const Shape = z.strictObject({
  models: z
    .record(Text, codeWith<Model>(["send", "checkSettings"], 'give a model, such as openai({ model: "…" })'))
    .optional(),
  tools: z
    .array(
      codeWith<Tool>(
        ["run", "effect", "needsApproval"],
        "give a tool from defineTool(), and spread a list of them, as in ...files()",
      ),
    )
    .optional(),
  agents: z.array(z.unknown()).optional(),
  middleware: z
    .array(z.custom<Middleware>(isMiddleware, `give it a name and one of ${HOOKS.join(", ")}`))
    .optional(),
  skills: z.array(Text).optional(),
  retrievers: z.record(Text, z.custom<Retriever>(isFunction, "give a function")).optional(),
  loader: codeWith<AgentLoader>(["load", "loadActive"], "give an object with load and loadActive").optional(),
  defaultAgent: Id.optional(),
  ceilings: z
    .strictObject({ budget: Budget, maxDepth: z.int().nonnegative(), tools: z.array(Text) })
    .partial()
    .optional(),
  repositories: z.record(Label, z.union([Text, Repository])).optional(),
  workspaces: z
    .record(
      Id,
      z
        .strictObject({
          dir: Text,
          policy: z.array(PolicyRule),
          concurrency: z.int().positive(),
          retentionDays: z.number().positive(),
          maxCostUsd: z.partialRecord(z.enum(["day", "month"]), z.number().nonnegative()),
        })
        .partial(),
    )
    .optional(),
  secrets: z
    .record(Text, z.custom<Secret>(isSecret, 'give a string, { env: "NAME" } or a function'))
    .optional(),
  schedules: z.record(ScheduleId, z.unknown()).optional(),
  webhooks: z.strictObject({ allowHosts: z.array(z.string()) }).optional(),
});

/** `source` names the config in messages. */
export function parseConfig(written: unknown, source: string): Config {
  const parsed = Shape.safeParse(written, { reportInput: true });
  if (!parsed.success) {
    throw new SuretyError("invalid_config", `Invalid ${source}: ${describeIssues(parsed.error.issues)}.`);
  }
  const agents = parsed.data.agents?.map((agent, position) =>
    isAgent(agent) ? agent : parseAgent(agent, `agents[${position}] in ${source}`),
  );
  const { loader, webhooks } = parsed.data;
  if (webhooks) parseUserData(AllowHosts, webhooks.allowHosts, `webhooks.allowHosts in ${source}`);
  const schedules = parsed.data.schedules && parseSchedules(parsed.data.schedules, source);
  return { ...parsed.data, agents, schedules, loader: loader && strictLoader(loader) };
}

function parseSchedules(written: Record<string, unknown>, source: string): Config["schedules"] {
  const entries = Object.entries(written).map(([id, schedule]) => {
    const what = `schedules.${id} in ${source}`;
    const definition = parseUserData(ScheduleDefinition, schedule, what);
    checkTiming(definition, Date.now(), what);
    return [id, definition] as const;
  });
  return Object.fromEntries(entries);
}
