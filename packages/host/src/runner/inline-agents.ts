import { SuretyError } from "#base";
import type { Agent, AgentLoader, RunInput } from "#contracts";

/** The Agents that were handed to `run` whole, in front of the loader. */
export class InlineAgents implements AgentLoader {
  readonly #loader: AgentLoader;
  readonly #agents = new Map<string, Agent>();

  constructor(loader: AgentLoader) {
    this.#loader = loader;
  }

  add(agent: Agent): Pick<RunInput, "agentId" | "agentVersion"> {
    const name = `${agent.id}@${agent.version}`;
    if ((this.#agents.get(name) ?? agent) !== agent) {
      throw new SuretyError(
        "version_conflict",
        `This runner already has another Agent ${name}. Create the Agent once, or give this one a new version.`,
      );
    }
    this.#agents.set(name, agent);
    return { agentId: agent.id, agentVersion: agent.version };
  }

  async load(agentId: string, version: string): Promise<Agent> {
    return this.#agents.get(`${agentId}@${version}`) ?? this.#loader.load(agentId, version);
  }

  loadActive(agentId: string): Promise<Agent> {
    return this.#loader.loadActive(agentId);
  }
}
