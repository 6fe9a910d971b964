import { SuretyError } from "#base";
import {
  type AgentDefinition,
  type AgentRef,
  AgentVersionError,
  type PublishedAgent,
  type RunKey,
  UnknownAgentError,
} from "#contracts";
import { admitAgent } from "../formats/gate.ts";
import {
  type AgentChange,
  type AgentStore,
  type AgentVersion,
  type Bus,
  isSameContent,
  type Store,
} from "../ports/index.ts";
import { assembleAgent, publishedFormOf } from "./assemble.ts";
import type { Registry } from "./registry.ts";
import { hasSchema, shapeHashOf, wordedHashOf } from "./schema-hash.ts";
import { AGENTS_TOPIC, type AgentSignal, StoredLoader, type StoredLoaderOptions } from "./stored-loader.ts";
import { type Ceilings, validateAgent } from "./validate.ts";

export type CatalogOptions = StoredLoaderOptions & Pick<Store, "format"> & { ceilings?: Ceilings };

export type Publication = AgentRef & { status: "published" | "unchanged"; active: boolean };

/** A version that is in use, and whose code the config lacks. */
export type Breakage = AgentRef & { active: boolean; runs: RunKey[]; message: string };

const RUNS_NAMED = 10;

/** Publishes, activates and retires agents. Each change is recorded with `by`, and signalled to every loader. */
export class Catalog {
  /** Sees this catalog's changes at once, without waiting for the signal. */
  readonly loader: StoredLoader;
  readonly #agents: AgentStore;
  readonly #format: Store["format"];
  readonly #bus: Bus;
  readonly #registry: Registry;
  readonly #ceilings: Ceilings | undefined;

  constructor(options: CatalogOptions) {
    this.loader = new StoredLoader(options);
    this.#agents = options.agents;
    this.#format = options.format;
    this.#bus = options.bus;
    this.#registry = options.registry;
    this.#ceilings = options.ceilings;
  }

  /**
   * All are validated before any is stored, and they may delegate to each other. With `activate`, the last
   * of each id becomes active. Without it, only an id that has no active version gets one.
   */
  async publish(
    definitions: readonly AgentDefinition[],
    by: string,
    { activate = false } = {},
  ): Promise<Publication[]> {
    return this.#store(await this.check(definitions), by, activate);
  }

  /** For a service's start: adds what is new, and undoes nothing that an operator did, a retirement included. */
  async seed(definitions: readonly AgentDefinition[], by: string): Promise<Publication[]> {
    const agents = await this.check(definitions);
    const known = await Promise.all(agents.map((agent) => this.#agents.find(agent)));
    const wanted = agents.filter((_, position) => !known[position]?.retired);
    return this.#store(wanted, by, false);
  }

  /** Throws what `publish` would, and changes nothing. */
  async check(definitions: readonly AgentDefinition[]): Promise<PublishedAgent[]> {
    const canDelegateTo = async (id: string) =>
      definitions.some((other) => other.id === id) || (await this.#agents.activeVersion(id)) !== undefined;
    const checked: PublishedAgent[] = [];
    for (const definition of definitions) {
      const assembled = assembleAgent(definition, this.#registry);
      await validateAgent(assembled, { registry: this.#registry, ceilings: this.#ceilings, canDelegateTo });
      const ref = { id: assembled.id, version: assembled.version };
      const namesake =
        checked.find(({ id, version }) => id === ref.id && version === ref.version) ??
        (await this.#agents.find(ref));
      const hashOf = (await this.#format()) === 1 ? wordedHashOf : shapeHashOf;
      const agent = publishedFormOf(assembled, (tool) => {
        // A version keeps the kind of hash that it was published with.
        const pinned = namesake?.pins.tools[tool.name]?.schemaHash;
        return pinned && hasSchema(tool, pinned) ? pinned : hashOf(tool);
      });
      await admitAgent({ format: this.#format }, agent);
      if (namesake && !isSameContent(namesake, agent)) throw otherContent(agent);
      checked.push(agent);
    }
    return checked;
  }

  /** What would stop if every process had this config. */
  async breakages(): Promise<Breakage[]> {
    const found: Breakage[] = [];
    for (const { id, version, definition, pins, active, retired } of await this.#agents.list()) {
      try {
        if (!retired) assembleAgent({ ...definition, version }, this.#registry, pins);
      } catch (error) {
        if (!(error instanceof SuretyError)) throw error;
        const runs = await this.#agents.usedBy({ id, version });
        const uses = [
          ...(active ? ["is active, so new runs are refused"] : []),
          ...(runs[0] ? [`has unfinished runs, which can't go on (${named(runs)})`] : []),
        ];
        const message = `Under this config ${id}@${version} can't be loaded. It ${uses.join(", and it ")}. ${error.message}`;
        if (uses[0]) found.push({ id, version, active, runs, message });
      }
    }
    return found;
  }

  /** Also the way to roll back. A version whose code has left the config is refused. */
  async activate(agent: AgentRef, by: string): Promise<"activated" | "unchanged"> {
    await this.loader.load(agent.id, agent.version);
    return this.#activate(agent, by, false);
  }

  async retire(agent: AgentRef, by: string): Promise<void> {
    const result = await this.#agents.retire(agent, by);
    if (result === "retired") return this.#announce({ ...agent, action: "retired" });
    if (result !== "missing") throw inUse(agent, result.usedBy);
    const isKnown = (await this.#agents.list(agent.id)).length > 0;
    throw isKnown ? new AgentVersionError(agent.id, agent.version) : new UnknownAgentError(agent.id);
  }

  /** Oldest first. */
  list(agentId?: string): Promise<AgentVersion[]> {
    return this.#agents.list(agentId);
  }

  changes(agentId?: string): Promise<AgentChange[]> {
    return this.#agents.changes(agentId);
  }

  async #store(agents: PublishedAgent[], by: string, activate: boolean): Promise<Publication[]> {
    const stored: Omit<Publication, "active">[] = [];
    for (const agent of agents) {
      const status = await this.#agents.publish(agent, by);
      if (status === "other_content") throw otherContent(agent);
      stored.push({ id: agent.id, version: agent.version, status });
    }
    const newest = new Map(stored.map(({ id, version }) => [id, version]));
    for (const [id, version] of newest) await this.#activate({ id, version }, by, !activate);
    return Promise.all(
      stored.map(async (agent) => ({
        ...agent,
        active: (await this.#agents.activeVersion(agent.id)) === agent.version,
      })),
    );
  }

  async #activate({ id, version }: AgentRef, by: string, ifNone: boolean) {
    const result = await this.#agents.activate({ id, version }, by, { ifNone });
    if (result === "missing") throw new AgentVersionError(id, version);
    if (result === "activated") this.#announce({ id, version, action: result });
    return result;
  }

  #announce(signal: AgentSignal): void {
    this.loader.notice(signal);
    this.#bus.signal(AGENTS_TOPIC, signal);
  }
}

function otherContent({ id, version }: AgentRef): SuretyError {
  return new SuretyError(
    "version_conflict",
    `Version "${version}" of agent "${id}" is already published with another definition, model or tools. Give it a new version, or leave the version out.`,
  );
}

function named(runs: RunKey[]): string {
  const names = runs.slice(0, RUNS_NAMED).map(({ workspaceId, runId }) => `${workspaceId}/${runId}`);
  return names.join(", ") + (runs.length > RUNS_NAMED ? " and more" : "");
}

function inUse({ id, version }: AgentRef, runs: RunKey[]): SuretyError {
  return new SuretyError(
    "version_in_use",
    `Version "${version}" of agent "${id}" is used by unfinished runs: ${named(runs)}. Let them end, or cancel them.`,
  );
}
