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
  /** Its folder. If absent, one in the data folder. */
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
  /** By name: for agents as data, and for older versions that unfinished runs have pinned. */
  models?: Record<string, Model>;
  /** For agents as data, older versions, and checks. Of several versions of a name, new agents get the last. */
  tools?: readonly Tool[];
  /** The first is the default. An Agent brings its own code, and a definition names it in the other lists. */
  agents?: readonly Entry[];
  /** For agents as data, and older versions. */
  middleware?: readonly Middleware[];
  /** SKILL.md folders, or folders of them. A relative path starts at the config file. */
  skills?: readonly string[];
  /** By name: for agents as data, and older versions. */
  retrievers?: Record<string, Retriever>;
  /** Takes the place of the agents stored in Postgres. */
  loader?: AgentLoader;
  /** The agent for an input that names none, where that isn't the first of `agents`. */
  defaultAgent?: string;
  /** What a published agent may ask for at most. `maxDepth` is 8 if absent. */
  ceilings?: { budget?: Budget; maxDepth?: number; tools?: readonly string[] };
  /** What a run's `source` may name: a git URL or a path, alone or with a `setup`. */
  repositories?: Record<string, string | Repository>;
  /** Each tenant's folder, policy and limits, by its id. */
  workspaces?: Record<string, Workspace>;
  /** By name. Results are masked of a call's own values, and of each secret's last 16 in each workspace. */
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
