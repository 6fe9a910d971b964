import { SuretyError } from "#base";
import {
  ActiveAgents,
  AgentChangeList,
  AgentList,
  AgentsQuery,
  PublicationList,
  PublishRequest,
  VersionRequest,
} from "#contracts";
import { route } from "../http/route.ts";
import type { GatewaySettings } from "../settings.ts";

export const agentRoutes = [
  route({
    name: "listActiveAgents",
    summary: "List the agents that take new runs, without their definitions",
    method: "get",
    path: "/v1/active-agents",
    access: "any key",
    replies: { 200: { description: "Each agent's active version.", json: ActiveAgents } },
    async handle({ http, settings }) {
      const active = (await catalogOf(settings).list()).filter((agent) => agent.active);
      const agents = active.map(({ id, version, definition: { description } }) => ({
        id,
        version,
        description,
      }));
      return http.json({ agents });
    },
  }),

  route({
    name: "listAgents",
    summary: "List every version of every agent, oldest first",
    method: "get",
    path: "/v1/agents",
    access: "operator",
    query: AgentsQuery,
    replies: { 200: { description: "The versions.", json: AgentList } },
    handle: async ({ http, settings, query }) =>
      http.json({ agents: await catalogOf(settings).list(query.agentId) }),
  }),

  route({
    name: "publishAgents",
    summary: "Publish definitions, all of them or none. They may delegate to each other",
    method: "post",
    path: "/v1/agents",
    access: "operator",
    body: PublishRequest,
    replies: { 200: { description: "What became of each.", json: PublicationList } },
    handle: async ({ http, settings, caller, body: { agents, activate } }) =>
      http.json({ agents: await catalogOf(settings).publish(agents, caller.userId, { activate }) }),
  }),

  route({
    name: "activateAgent",
    summary: "Give new runs this version. A rollback activates an older one",
    method: "post",
    path: "/v1/agents/{agentId}/activate",
    access: "operator",
    body: VersionRequest,
    replies: { 204: { description: "It is active." } },
    async handle({ http, settings, caller, params, body }) {
      await catalogOf(settings).activate({ id: params.agentId, version: body.version }, caller.userId);
      return http.body(null, 204);
    },
  }),

  route({
    name: "retireAgent",
    summary: "Retire a version that no unfinished run uses",
    method: "post",
    path: "/v1/agents/{agentId}/retire",
    access: "operator",
    body: VersionRequest,
    replies: { 204: { description: "It is retired." } },
    async handle({ http, settings, caller, params, body }) {
      await catalogOf(settings).retire({ id: params.agentId, version: body.version }, caller.userId);
      return http.body(null, 204);
    },
  }),

  route({
    name: "listAgentChanges",
    summary: "List who published, activated and retired an agent's versions",
    method: "get",
    path: "/v1/agents/{agentId}/changes",
    access: "operator",
    replies: { 200: { description: "The changes, oldest first.", json: AgentChangeList } },
    handle: async ({ http, settings, params }) =>
      http.json({ changes: await catalogOf(settings).changes(params.agentId) }),
  }),
];

function catalogOf({ catalog }: GatewaySettings) {
  if (catalog) return catalog;
  throw new SuretyError(
    "own_loader",
    "The config has a loader of its own. Manage agents where that loader reads them.",
  );
}
