import { randomUUID } from "node:crypto";
import { finishUpgrade, memoryBus, migrate, openPostgres } from "#adapters";
import { SuretyError } from "#base";
import type { AgentRef } from "#contracts";
import type { Gateway } from "#gateway";
import { type Breakage, systemClock } from "#runtime";
import type { Project } from "./project.ts";
import { hostGateway, openAgents } from "./services.ts";

/* What a project can do with Postgres alone. No signal leaves the process, so services that run meanwhile find out by their sweep. */

async function open(project: Project, url: string) {
  await migrate(url);
  const store = await openPostgres({ url, poolSize: 2 });
  const bus = memoryBus(systemClock);
  return { store, bus, ...openAgents(project, store, bus) };
}

/** A local stack has nothing to roll back to. Returns why not, if it shares its database with an older release. */
export async function takeNewestFormat(databaseUrl: string): Promise<string | undefined> {
  await migrate(databaseUrl);
  try {
    await finishUpgrade(databaseUrl);
    return undefined;
  } catch (error) {
    if (error instanceof SuretyError && error.code === "older_release_running") return error.message;
    throw error;
  }
}

/** By id, the version that a config makes active. */
export type ConfigVersions = Record<string, string>;

/**
 * Publishes the config's agents and makes them the active ones: all of them, or none. One that is as it was
 * `before` keeps its active version, which may be an operator's rollback.
 */
export async function activateAgents(
  project: Project,
  databaseUrl: string,
  by: string,
  before: ConfigVersions = {},
): Promise<ConfigVersions> {
  const { store, catalog } = await open(project, databaseUrl);
  try {
    const { agents = [] } = project.config;
    const checked = (await catalog?.check(agents)) ?? [];
    const versions = Object.fromEntries(checked.map(({ id, version }) => [id, version]));
    const changed = agents.filter(({ id }) => versions[id] !== before[id]);
    await catalog?.publish(changed, by, { activate: true });
    if (changed.length < agents.length) await catalog?.seed(agents, by);
    return versions;
  } finally {
    await store.close();
  }
}

/** With `dryRun` it changes nothing, not even the tables: it runs before a release is rolled out. */
export async function deploy(
  project: Project,
  url: string,
  by: string,
  { dryRun = false } = {},
): Promise<{ agents: AgentRef[]; breakages: Breakage[] }> {
  const store = await openPostgres({ url, poolSize: 2 });
  try {
    const { catalog } = openAgents(project, store, memoryBus(systemClock));
    if (!catalog)
      throw new SuretyError("invalid_config", "The config has its own loader, so it has nothing to deploy.");
    const { agents: definitions = [] } = project.config;
    const agents = dryRun
      ? await catalog.check(definitions)
      : await catalog.publish(definitions, by, { activate: true });
    const versions = new Map(agents.map(({ id, version }) => [id, { id, version }]));
    return { agents: [...versions.values()], breakages: await catalog.breakages() };
  } finally {
    await store.close();
  }
}

/** A gateway inside this process, for commands that find no stack up. */
export async function loneGateway(
  project: Project,
  databaseUrl: string,
): Promise<Gateway & { apiKey: string }> {
  const { store, bus, loader, catalog } = await open(project, databaseUrl);
  const apiKey = randomUUID();
  const gateway = await hostGateway(
    { project, environment: { store, bus, loader } },
    { operatorKey: apiKey, catalog, passive: true },
  );
  return { apiKey, ...gateway, stop: () => gateway.stop().then(() => store.close()) };
}
