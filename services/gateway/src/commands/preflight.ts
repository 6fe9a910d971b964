import type { Preflight, RunInput } from "#contracts";
import type { Runtime } from "#runtime";
import { callFor, openingContract } from "#state";
import type { AcceptSettings } from "../settings.ts";
import { admit, checkSpend } from "./accept.ts";

export async function preflight(
  runtime: Runtime,
  settings: AcceptSettings,
  workspaceId: string,
  input: RunInput,
): Promise<Preflight> {
  const { agent, contract } = await admit(runtime, settings, workspaceId, input);
  await checkSpend(settings, workspaceId);
  const agents = new Map([[agent.id, agent]]);
  for (const { definition } of agents.values()) {
    for (const id of definition.planning?.allowAgents ?? []) {
      // A run is accepted although a delegate is missing, and its call then fails.
      const delegate = agents.get(id) ?? (await runtime.loader.loadActive(id).catch(() => undefined));
      if (delegate) agents.set(id, delegate);
    }
  }
  const tools = [...agents.values()].flatMap((each) => each.tools);
  // A check may use a tool that no model sees, and then needs a stub for it.
  const ofChecks = [...agents.values()]
    .flatMap((each) => (each === agent ? contract : openingContract(each)))
    .flatMap(({ data }) => data.clauses)
    .flatMap(({ check }) =>
      check.kind === "human" || check.kind === "file" ? [] : (callFor(check)?.tool ?? []),
    );
  const namesOf = (some: typeof tools) => [...new Set(some.map(({ name }) => name))];
  return {
    agent: { id: agent.id, version: agent.version },
    tools: [...new Set([...namesOf(tools), ...ofChecks])],
    writes: namesOf(tools.filter(({ confined, onlyReads }) => !confined && !onlyReads)),
  };
}
