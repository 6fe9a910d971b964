import { randomUUID } from "node:crypto";
import { type Client, createClient } from "#client";
import {
  type Agent,
  type AgentLoader,
  type Config,
  DEFAULT_POOL,
  type Message,
  type RunInput,
  type RunResult,
  SERVICES,
} from "#contracts";
import { type Clock, type Store, type Subscription, systemClock } from "#runtime";
import { defaultFolder, preparePlaces } from "../folders.ts";
import { type Project, projectOf } from "../project.ts";
import { hostGateway, hostWorker, openAgents } from "../services.ts";
import { type BackendOptions, openBackend } from "./backend.ts";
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

export type FinishedRun = RunResult & { runId: string };

export type Runner = {
  /** One turn of a conversation, on an id's active version or on a whole Agent. */
  run(
    agent: string | Agent,
    conversationId: string | undefined,
    message: Message,
    more?: Omit<RunInput, "request">,
  ): Promise<FinishedRun>;
  /** The whole API, with no network between: submit, follow, approve, cancel. */
  client: Client;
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
    await catalog?.publish(config.agents ?? [], "runner", { activate: true });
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

    const client = createClient({
      url: "http://runner.invalid",
      apiKey: operatorKey,
      fetch: (url, init) => gateway.fetch(new Request(url, init)),
    });
    const run: Runner["run"] = async (agent, conversationId, request, more) => {
      const which = typeof agent === "string" ? { agentId: agent } : inline.add(agent);
      const { runId } = await client.submit({ ...more, ...which, conversationId, request });
      return { runId, ...(await client.wait(runId)) };
    };
    return { runner: { run, client, close }, store };
  } catch (error) {
    await close();
    throw error;
  }
}

function poolsOf({ config }: Project): string[] {
  return [...new Set([DEFAULT_POOL, ...(config.tools ?? []).map((tool) => tool.pool)])];
}
