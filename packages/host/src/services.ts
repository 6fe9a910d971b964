import { resolve } from "node:path";
import { AllowHosts } from "#base";
import type { AgentLoader, ServiceName } from "#contracts";
import { openFolders } from "#folders";
import type { Gateway, GatewaySettings } from "#gateway";
import {
  type Bus,
  Catalog,
  createRuntime,
  type Environment,
  SpendingCaps,
  type Store,
  type Subscription,
} from "#runtime";
import { shell } from "#tools";
import { type Places, workspaceFolder } from "./folders.ts";
import type { Project } from "./project.ts";

export { SERVICES, type ServiceName } from "#contracts";

/** While the database is away, the gateway's callers get a 503 after this long. */
const GATEWAY_MAX_OUTAGE_MS = 1_500;

/** A planner keeps each run's history, and an executor its state, from one step to the next. */
const CACHE_MB = { planner: 128, executor: 48, scheduler: 16, finalizer: 16 };

export type Agents = { loader: AgentLoader; catalog?: Catalog };

/** The config's own loader, or else the published agents. */
export function openAgents({ config, registry }: Project, store: Store, bus: Bus): Agents {
  if (config.loader) return { loader: config.loader };
  const { agents, format } = store;
  const catalog = new Catalog({ agents, format, bus, registry, ceilings: config.ceilings });
  return { loader: catalog.loader, catalog };
}

/** What any service starts from. */
export type Host = {
  project: Project;
  environment: Pick<Environment, "store" | "bus" | "loader"> & Partial<Environment>;
};

export type WorkerSettings = {
  places: Places;
  slots?: number;
  pools?: readonly string[];
  retryForMs?: number;
};
export type HttpSettings = Omit<
  GatewaySettings,
  "defaultAgent" | "repositories" | "workspaces" | "webhookHosts" | "caps" | "retentionDays"
>;

/* Each service's code is imported when it starts, so that a process holds only its own. */

export async function hostGateway({ project, environment }: Host, settings: HttpSettings): Promise<Gateway> {
  const { startGateway } = await import("#gateway");
  const runtime = createRuntime({ ...environment, maxOutageMs: GATEWAY_MAX_OUTAGE_MS });
  const retained = Object.entries(project.workspaces).flatMap(([id, { retentionDays }]) =>
    retentionDays ? [[id, retentionDays] as const] : [],
  );
  return startGateway(runtime, {
    ...settings,
    defaultAgent: project.defaultAgent,
    repositories: Object.keys(project.repositories),
    workspaces: Object.keys(project.workspaces),
    caps: new SpendingCaps(runtime, project.workspaces),
    retentionDays: new Map(retained),
    webhookHosts: AllowHosts.optional().parse(project.config.webhooks?.allowHosts),
  });
}

export async function hostWorker(
  name: Exclude<ServiceName, "gateway">,
  { project, environment }: Host,
  { places, slots, pools, retryForMs }: WorkerSettings,
): Promise<Subscription> {
  const runtime = createRuntime({ cacheBytes: CACHE_MB[name] * 2 ** 20, ...environment });
  const { config, workspaces, repositories, file } = project;
  const { secrets, tools } = config;
  switch (name) {
    case "planner":
      return (await import("#planner")).startPlanner(runtime, { slots, secrets, retryForMs, workspaces });
    case "scheduler":
      return (await import("#scheduler")).startScheduler(runtime, { slots, workspaces });
    case "finalizer":
      return (await import("#finalizer")).startFinalizer(runtime, { slots, secrets });
    case "executor": {
      const { startExecutor } = await import("#executor");
      const workspaceDir = (workspaceId: string) => workspaceFolder(project, places, workspaceId);
      const folders = openFolders({
        dataDir: places.dataDir,
        configFile: file,
        repositories,
        workspaceDir,
        setupShell: ({ env, secrets }) => shell({ network: true, env, secrets }),
        format: () => runtime.store.format(),
      });
      const hidden = [resolve(places.dataDir), ...(places.hidden ?? [])];
      return startExecutor(runtime, { slots, pools, tools, secrets, workspaces, folders, hidden });
    }
  }
}
