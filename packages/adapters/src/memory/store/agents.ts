import type { AgentRef, PublishedAgent } from "#contracts";
import {
  type AgentChange,
  type AgentStore,
  type AgentVersion,
  type Clock,
  isSameContent,
  MAX_NAMED_RUNS,
} from "#runtime";
import { throughJson } from "./json.ts";
import { keyOf, type Runs } from "./runs.ts";

type Entry = { agent: PublishedAgent; retired: boolean };

function unfinishedRuns(runs: Runs, agent: AgentRef) {
  return [...runs.values()]
    .filter(({ row }) => row.status !== "finished" && nameOf(row.agent) === nameOf(agent))
    .slice(0, MAX_NAMED_RUNS)
    .map(keyOf);
}

const nameOf = ({ id, version }: AgentRef) => `${id}@${version}`;

export function memoryAgents(clock: Clock, runs: Runs) {
  const versions = new Map<string, Entry>();
  const active = new Map<string, string>();
  const changes: AgentChange[] = [];

  function record<Action extends AgentChange["action"]>(
    action: Action,
    { id, version }: AgentRef,
    by: string,
  ) {
    changes.push({ id, version, action, by, at: clock.now() });
    return action;
  }

  function versionOf({ agent, retired }: Entry): AgentVersion {
    return { ...throughJson(agent), active: active.get(agent.id) === agent.version, retired };
  }

  const agents: AgentStore = {
    async publish(agent, by) {
      const known = versions.get(nameOf(agent));
      if (known && !isSameContent(known.agent, agent)) return "other_content";
      if (known && !known.retired) return "unchanged";
      versions.set(nameOf(agent), { agent: known?.agent ?? throughJson(agent), retired: false });
      return record("published", agent, by);
    },

    async activate(agent, by, { ifNone = false } = {}) {
      const known = versions.get(nameOf(agent));
      if (!known || known.retired) return "missing";
      if (ifNone ? active.has(agent.id) : active.get(agent.id) === agent.version) return "unchanged";
      active.set(agent.id, agent.version);
      return record("activated", agent, by);
    },

    async retire(agent, by) {
      const known = versions.get(nameOf(agent));
      if (!known) return "missing";
      if (known.retired) return "retired";
      const usedBy = unfinishedRuns(runs, agent);
      if (usedBy.length > 0) return { usedBy };
      known.retired = true;
      if (active.get(agent.id) === agent.version) active.delete(agent.id);
      return record("retired", agent, by);
    },

    usedBy: async (agent) => unfinishedRuns(runs, agent),

    async find(agent) {
      const known = versions.get(nameOf(agent));
      return known && versionOf(known);
    },

    async activeVersion(agentId) {
      return active.get(agentId);
    },

    async list(agentId) {
      return [...versions.values()].filter(({ agent }) => agent.id === (agentId ?? agent.id)).map(versionOf);
    },

    async changes(agentId) {
      return throughJson(changes.filter(({ id }) => id === (agentId ?? id)));
    },
  };
  return { agents, isRetired: (agent: AgentRef) => versions.get(nameOf(agent))?.retired === true };
}
