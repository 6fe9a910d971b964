import type { Agent, AgentDefinition, PolicyRule } from "./agent.ts";
import type { Budget } from "./budget.ts";
import type { AgentLoader } from "./loader.ts";
import type { Middleware, Retriever } from "./middleware.ts";
import type { Model } from "./model.ts";
import type { ScheduleDefinition } from "./schedules.ts";
import type { Tool } from "./tool.ts";

export type Repository = {
  /** Whatever `git clone` takes. A relative path starts at the config file. */
  url: string;
  /** Prepares a fresh checkout, such as `npm ci`. It runs in the sandbox, with the network. */
  setup?: string;
  /** Variables for `setup`. */
  env?: Record<string, string>;
  /** Names of secrets, each given to `setup` as the variable of that name. */
  secrets?: string[];
  /** Globs of all the files that `setup` reads or runs. Without them, its outputs serve only the same commit. */
  inputs?: string[];
  /** False runs `setup` for every checkout. */
  cache?: boolean;
};

export type Workspace = {
  dir?: string;
  /** Holds beside each agent's own policy: the stricter decision stands. */
  policy?: PolicyRule[];
  /** How many of its runs may be at work at once. */
  concurrency?: number;
  /** Its finished runs and its memories are purged once they are this old. */
  retentionDays?: number;
  /** What its models may cost in a day and in a month, in UTC. */
  maxCostUsd?: { day?: number; month?: number };
};

/** A value, the name of an environment variable, or a function. The last two resolve on first use. */
export type Secret =
  string | { env: string } | ((workspaceId: string) => string | undefined | Promise<string | undefined>);

export type Config<Entry = Agent | AgentDefinition> = {
  models?: Record<string, Model>;
  /** A name may appear at several versions. New agents get the last; older agents keep theirs. */
  tools?: readonly Tool[];
  /** The first is the default. An Agent brings its own code, and a definition names it in the other lists. */
  agents?: readonly Entry[];
  middleware?: readonly Middleware[];
  /** SKILL.md folders, or folders of them. A relative path starts at the config file. */
  skills?: readonly string[];
  retrievers?: Record<string, Retriever>;
  /** Takes the place of the agents stored in Postgres. */
  loader?: AgentLoader;
  /** The agent for an input that names none, where that isn't the first of `agents`. */
  defaultAgent?: string;
  /** What a published agent may ask for at most. */
  ceilings?: { budget?: Budget; maxDepth?: number; tools?: readonly string[] };
  repositories?: Record<string, string | Repository>;
  workspaces?: Record<string, Workspace>;
  secrets?: Record<string, Secret>;
  /** By id. Each is in its input's `workspaceId`, or else in `default`. */
  schedules?: Record<string, ScheduleDefinition>;
  /** The hosts that webhooks may call, such as `example.com`, `*.example.com` or `localhost:3000`. */
  webhooks?: { allowHosts: readonly string[] };
};

export function defineConfig(config: Config<AgentDefinition>): Config<AgentDefinition>;
export function defineConfig(config: Config): Config;
export function defineConfig(config: Config): Config {
  return config;
}
