import { type Agent, type AgentLoader, AgentVersionError, UnknownAgentError } from "#contracts";
import { type AgentChange, type AgentStore, type Bus, type Clock, systemClock } from "../ports/index.ts";
import { assembleAgent } from "./assemble.ts";
import type { Registry } from "./registry.ts";

/** Carries an AgentSignal. */
export const AGENTS_TOPIC = "agents";
export type AgentSignal = Pick<AgentChange, "id" | "version" | "action">;

/** How long a process can miss a change of the active version, when the signal is lost. */
export const ACTIVE_TTL_MS = 5_000;

export type StoredLoaderOptions = { agents: AgentStore; bus: Bus; registry: Registry; clock?: Clock };

/** Loads published agents. It caches promises, so concurrent runs share one read and one Agent. */
export class StoredLoader implements AgentLoader {
  readonly #agents: AgentStore;
  readonly #registry: Registry;
  readonly #clock: Clock;
  readonly #versions = new Map<string, Promise<Agent>>();
  readonly #active = new Map<string, { agent: Promise<Agent>; readAt: number }>();

  constructor({ agents, bus, registry, clock = systemClock }: StoredLoaderOptions) {
    this.#agents = agents;
    this.#registry = registry;
    this.#clock = clock;
    bus.listen(AGENTS_TOPIC, (signal) => this.notice(signal as AgentSignal));
  }

  load(agentId: string, version: string): Promise<Agent> {
    const name = `${agentId}@${version}`;
    const cached = this.#versions.get(name);
    if (cached) return cached;
    const agent = this.#read(agentId, version);
    this.#versions.set(name, agent);
    agent.catch(() => this.#versions.delete(name));
    return agent;
  }

  loadActive(agentId: string): Promise<Agent> {
    const now = this.#clock.now();
    const cached = this.#active.get(agentId);
    if (cached && Math.abs(now - cached.readAt) < ACTIVE_TTL_MS) return cached.agent;
    const agent = this.#readActive(agentId);
    this.#active.set(agentId, { agent, readAt: now });
    agent.catch(() => this.#active.delete(agentId));
    return agent;
  }

  /** Drops what a change has outdated, also a read that is still under way. */
  notice({ id, version, action }: AgentSignal): void {
    this.#active.delete(id);
    if (action === "retired") this.#versions.delete(`${id}@${version}`);
  }

  async #read(id: string, version: string): Promise<Agent> {
    const found = await this.#agents.find({ id, version });
    if (found && !found.retired)
      return assembleAgent({ ...found.definition, version }, this.#registry, found.pins);
    const isKnown = found !== undefined || (await this.#agents.list(id)).length > 0;
    throw isKnown ? new AgentVersionError(id, version) : new UnknownAgentError(id);
  }

  async #readActive(id: string): Promise<Agent> {
    const version = await this.#agents.activeVersion(id);
    if (version === undefined) throw new UnknownAgentError(id);
    return this.load(id, version);
  }
}
