import { randomUUID } from "node:crypto";
import { parseUserData } from "#base";
import { type Client, createClient } from "#client";
import {
  type Agent,
  type AgentLoader,
  type Config,
  DEFAULT_POOL,
  DEFAULT_WORKSPACE,
  Id,
  type Message,
  type RunInput,
  SERVICES,
  type WithContext,
} from "#contracts";
import type { Gateway } from "#gateway";
import { type Clock, type Store, type Subscription, systemClock } from "#runtime";
import { defaultFolder, preparePlaces } from "../folders.ts";
import { type Project, projectOf } from "../project.ts";
import { hostGateway, hostWorker, openAgents } from "../services.ts";
import { type BackendOptions, openBackend } from "./backend.ts";
import { type FinishedRun, finishedRun } from "./finished-run.ts";
import { InlineAgents } from "./inline-agents.ts";

export type RunnerOptions = BackendOptions & {
  config?: Config;
  /** Takes the place of the config's agents. */
  loader?: AgentLoader;
  /** The folder of the workspace `default`. Here, if absent. */
  dir?: string;
  /** The executor pools that it serves. If absent, `default` and those of the config's tools. */
  pools?: readonly string[];
};

type Rest = Omit<RunInput, "request">;
type Typed<Context> = Omit<Rest, "context"> & WithContext<Context>;
type More<Context> = undefined extends Context ? [more?: Typed<Context>] : [more: Typed<Context>];

export type Runner = {
  /** One turn of a conversation, on an Agent or on an id's active version. */
  run<Output = unknown, Context = unknown>(
    agent: string | Agent<Output, Context>,
    conversationId: string | undefined,
    message: Message,
    ...more: More<NoInfer<Context>>
  ): Promise<FinishedRun<Output>>;
  /** The whole API, with no network between: submit, follow, approve, cancel. */
  client: Client;
  /** The same in another workspace than `default`, which is created if it is new. */
  clientFor(workspaceId: string): Client;
  /** Finishes the work in hand, and lets the process end. Runs in Postgres go on at the next start. */
  close(): Promise<void>;
};

/** Hosts all five services in this process. */
export async function createRunner(options: RunnerOptions = {}): Promise<Runner> {
  return (await startRunner(options, systemClock)).runner;
}

export async function startRunner(
  options: RunnerOptions,
  clock: Clock,
): Promise<{ runner: Runner; store: Store }> {
  const { config = {}, loader = config.loader, logger } = options;
  const project = projectOf({ ...config, loader }, ".", "config");
  const started: Subscription[] = [];
  async function close() {
    for (const part of started.splice(0).reverse()) await part.stop();
  }

  try {
    const { store, bus, nats, feed, dataDir, ...backend } = await openBackend(options, clock);
    started.push({ stop: backend.close });
    const places = { dir: defaultFolder(project, options.dir), dataDir };
    preparePlaces(places);

    const { catalog, loader: known } = openAgents(project, store, bus);
    await catalog?.publish(project.config.agents ?? [], "runner", { activate: true });
    const inline = new InlineAgents(known);
    const host = { project, environment: { store, bus, clock, loader: inline, ...(logger && { logger }) } };
    const pools = options.pools ?? poolsOf(project);
    for (const name of SERVICES.filter((name) => name !== "gateway")) {
      started.push(await hostWorker(name, host, { places, pools }));
    }
    const operatorKey = randomUUID();
    const gateway = await hostGateway(host, {
      operatorKey,
      catalog,
      nats,
      feed,
      schedules: project.config.schedules,
    });
    started.push(gateway);

    const clientFor = (workspaceId: string) => clientIn(gateway, operatorKey, workspaceId);
    async function run(
      agent: string | Agent,
      conversationId: string | undefined,
      request: Message,
      more: Rest = {},
    ) {
      const client = clientFor(more.workspaceId ?? DEFAULT_WORKSPACE);
      const which = typeof agent === "string" ? { agentId: agent } : inline.add(agent);
      const { runId } = await client.submit({ ...more, ...which, conversationId, request });
      return finishedRun(runId, await client.wait(runId), agent);
    }
    return {
      runner: { run: run as Runner["run"], client: clientFor(DEFAULT_WORKSPACE), clientFor, close },
      store,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

function clientIn(gateway: Gateway, apiKey: string, workspaceId: string): Client {
  parseUserData(Id, workspaceId, "workspaceId");
  return createClient({
    url: "http://runner.invalid",
    apiKey,
    fetch: (url, init) => gateway.fetchIn(workspaceId, new Request(url, init)),
  });
}

function poolsOf({ tools }: Project): string[] {
  return [...new Set([DEFAULT_POOL, ...tools.map((tool) => tool.pool)])];
}
