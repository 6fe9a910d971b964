import { isRecord, messageOf, SuretyError } from "#base";
import {
  type Agent,
  AgentLoadError,
  type AgentLoader,
  AgentVersionError,
  UnknownAgentError,
} from "#contracts";
import { systemClock, UnavailableError } from "../ports/index.ts";
import { inTime } from "../user-code.ts";

/** Holds a user's loader to the contract, so that no fault in it lets a run go on as another agent. */
export function strictLoader(loader: AgentLoader): AgentLoader {
  return {
    async load(id, version) {
      const agent = await ask(id, () => loader.load(id, version));
      if (!agent) throw new AgentVersionError(id, version);
      if (agent.version === version) return agent;
      throw faulty(
        id,
        `gave version "${agent.version}" for "${version}". Make it give exactly that one, or none`,
      );
    },
    async loadActive(id) {
      const agent = await ask(id, () => loader.loadActive(id));
      if (!agent) throw new UnknownAgentError(id);
      return agent;
    },
  };
}

async function ask(id: string, load: () => Promise<Agent | null | undefined>) {
  let agent: Agent | null | undefined;
  try {
    agent = await inTime({ clock: systemClock }, load);
  } catch (cause) {
    if (cause instanceof SuretyError) throw cause;
    // Most likely its own store is away. Then callers may try again, and runs wait instead of failing.
    throw new UnavailableError(`The config's loader failed on agent "${id}": ${messageOf(cause)}`, { cause });
  }
  if (!agent || (isRecord(agent.definition) && agent.id === id)) return agent;
  throw faulty(id, "gave something else than that Agent. Build it with defineAgent, under that id");
}

function faulty(id: string, what: string): AgentLoadError {
  return new AgentLoadError("faulty_loader", `Asked for agent "${id}", the config's loader ${what}.`);
}
