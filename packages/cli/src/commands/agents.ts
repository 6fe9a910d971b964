import { parse } from "yaml";
import { z } from "zod";
import { documentText, isRecord, parseDocument, parseUserData, SuretyError } from "#base";
import { AgentDefinition, type AgentView } from "#contracts";
import { withClient } from "../connect.ts";
import { MAX_DOCUMENT_BYTES, readNamedFile } from "../files.ts";
import type { AgentName, ClientFlags } from "../flags.ts";
import { note, print, printJson, printTable } from "../terminal.ts";
import { timeOf } from "../words.ts";

export async function list(id: string | undefined, flags: ClientFlags): Promise<void> {
  const agents = await withClient(flags, (client) => client.agents.list(id));
  if (flags.json) return printJson({ agents });
  if (agents.length === 0) return note('There are no such agents. Add one with "surety agents publish".');
  printTable(
    ["AGENT", "VERSION", "STATE", "MODEL", "TOOLS"],
    agents.map((agent) => [
      agent.id,
      agent.version,
      stateOf(agent),
      agent.pins.models[agent.definition.model] ?? "",
      Object.entries(agent.pins.tools)
        .map(([name, { version }]) => `${name}@${version}`)
        .join(" "),
    ]),
  );
}

export async function publish(files: string[], flags: ClientFlags & { activate?: boolean }): Promise<void> {
  const definitions = files.length > 0 ? files.flatMap(definitionsIn) : await definitionsInConfig(flags);
  const agents = await withClient(flags, (client) => client.agents.publish([...definitions], flags));
  if (flags.json) return printJson({ agents });
  for (const { id, version, status, active } of agents) {
    print(
      `${id}@${version} ${status === "published" ? "is" : "was already"} published${active ? ", and is active" : ""}.`,
    );
  }
}

export async function change(
  action: "activate" | "retire",
  { id, version: attached }: AgentName,
  apart: string | undefined,
  flags: ClientFlags,
): Promise<void> {
  const version = attached ?? apart;
  if (version === undefined || version !== (apart ?? version)) {
    throw new SuretyError(
      "invalid_input",
      `Name one version, as in ${id}@3. "surety agents list" shows them.`,
    );
  }
  const versions = await withClient(flags, async (client) => {
    await client.agents[action]({ id, version });
    return client.agents.list(id);
  });
  if (!versions.some(({ active }) => active)) {
    note(`${id} now has no active version, so new runs of it are refused until you activate one.`);
  }
  if (flags.json) printJson({ id, version });
  else print(`${id}@${version} is ${action === "activate" ? "active" : "retired"}.`);
}

export async function changes(id: string, flags: ClientFlags): Promise<void> {
  const changes = await withClient(flags, (client) => client.agents.changes(id));
  if (flags.json) return printJson({ changes });
  printTable(
    ["WHEN", "VERSION", "ACTION", "BY"],
    changes.map(({ at, version, action, by }) => [timeOf(at), version, action, by]),
  );
}

function stateOf({ active, retired }: AgentView): string {
  return retired ? "retired" : active ? "active" : "published";
}

/** A file holds one definition, or a list of them. */
function definitionsIn(file: string): AgentDefinition[] {
  const content = readNamedFile(file, MAX_DOCUMENT_BYTES);
  const data = parseDocument(z.unknown(), content, file);
  // YAML reads `version: 1.10` as the number 1.1. Its failsafe schema keeps what was written.
  const asText = [parse(documentText(content, file), { schema: "failsafe", logLevel: "error" })].flat();
  const written = [data]
    .flat()
    .map((one, position) =>
      isRecord(one) && typeof one.version === "number" ? { ...one, version: asText[position].version } : one,
    );
  if (Array.isArray(data)) return parseUserData(z.array(AgentDefinition).min(1), written, file);
  return [parseUserData(AgentDefinition, written[0], file)];
}

async function definitionsInConfig(flags: ClientFlags): Promise<readonly AgentDefinition[]> {
  const { findConfig, loadProject } = await import("#host");
  const { config } = await loadProject(findConfig(flags));
  if (config.agents?.length) return config.agents;
  throw new SuretyError("invalid_config", "The config has no agents. Add one, or name a YAML or JSON file.");
}
