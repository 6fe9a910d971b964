import { SuretyError } from "#base";
import type { Agent } from "./agent.ts";

/** How every service gets its Agents. An implementation must be safe under concurrent runs. */
export interface AgentLoader {
  /** Exactly that version, or an error. Never the active one instead: a run's calls would change meaning. */
  load(agentId: string, version: string): Promise<Agent>;
  /** The version for a new run or a new child. */
  loadActive(agentId: string): Promise<Agent>;
}

export class AgentLoadError extends SuretyError {}

export class UnknownAgentError extends AgentLoadError {
  override name = "UnknownAgentError";

  constructor(agentId: string) {
    super(
      "unknown_agent",
      `There is no active agent "${agentId}". Check the id, or publish and activate the agent.`,
    );
  }
}

export class AgentVersionError extends AgentLoadError {
  override name = "AgentVersionError";

  constructor(agentId: string, version: string) {
    super(
      "deleted_version",
      `Version "${version}" of agent "${agentId}" is retired or was never published. Publish it, or use another version.`,
    );
  }
}

export class MissingRegistrationError extends AgentLoadError {
  override name = "MissingRegistrationError";

  /** `missing` reads like `the tool "refund" at version 2`. */
  constructor(agentId: string, missing: string) {
    super(
      "missing_registration",
      `Agent "${agentId}" needs ${missing}, which this config lacks. Add it to the config.`,
    );
  }
}

export class ToolConflictError extends AgentLoadError {
  override name = "ToolConflictError";

  constructor(toolName: string, owner: string) {
    super("tool_conflict", `Two tools are named "${toolName}" in ${owner}. Rename or remove one.`);
  }
}

/** Frozen when built. The last agent of an id is active, and every version stays loadable. */
export class InMemoryAgentLoader implements AgentLoader {
  readonly #agents: readonly Agent[];

  constructor(...agents: (Agent | readonly Agent[])[]) {
    this.#agents = agents.flat();
  }

  async load(agentId: string, version: string): Promise<Agent> {
    await this.loadActive(agentId);
    const agent = this.#agents.findLast((known) => known.id === agentId && known.version === version);
    if (!agent) throw new AgentVersionError(agentId, version);
    return agent;
  }

  async loadActive(agentId: string): Promise<Agent> {
    const agent = this.#agents.findLast((known) => known.id === agentId);
    if (!agent) throw new UnknownAgentError(agentId);
    return agent;
  }
}
