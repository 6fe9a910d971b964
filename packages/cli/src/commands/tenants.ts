import { parseUserData } from "#base";
import { KeyRequest } from "#contracts";
import { withClient, withLiveClient } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";
import { note, print, printJson, printTable } from "../terminal.ts";
import { counted, timeOf } from "../words.ts";

/* The key commands also name the workspace in the request, since a gateway of the first release ignores the header. */

export async function listKeys(flags: ClientFlags): Promise<void> {
  const keys = await withClient(flags, (client) => client.keys.list(flags.workspace));
  if (flags.json) return printJson({ keys });
  printTable(
    ["KEY", "NAME", "USER", "SCOPES", "CREATED"],
    keys.map((key) => [key.id, key.name, key.userId, key.scopes.join(","), timeOf(key.createdAt)]),
  );
}

/** The key alone goes to standard output, so that a script can capture it. */
export async function createKey(
  name: string,
  flags: ClientFlags & { scopes: string; user?: string },
): Promise<void> {
  const scopes = flags.scopes.split(/[\s,]+/).filter(Boolean);
  const request = parseUserData(
    KeyRequest,
    { name, scopes, userId: flags.user, workspaceId: flags.workspace },
    "key",
  );
  const created = await withClient(flags, (client) => client.keys.create(request));
  if (flags.json) return printJson(created);
  note(`Created key ${created.id} in workspace ${created.workspaceId}. It is shown only this once:`);
  print(created.key);
}

export async function revokeKey(id: string, flags: ClientFlags): Promise<void> {
  await withClient(flags, (client) => client.keys.revoke(id, flags.workspace));
  if (flags.json) printJson({ id });
  else print(`Revoked key ${id}.`);
}

export async function listWorkspaces(flags: ClientFlags): Promise<void> {
  const workspaces = await withClient(flags, (client) => client.workspaces.list());
  if (flags.json) return printJson({ workspaces });
  printTable(
    ["WORKSPACE", "CREATED"],
    workspaces.map(({ id, createdAt }) => [id, timeOf(createdAt)]),
  );
}

export async function createWorkspace(id: string, flags: ClientFlags): Promise<void> {
  const workspace = await withClient(flags, (client) => client.workspaces.create(id));
  if (flags.json) printJson(workspace);
  else print(`Workspace ${id} is ready. Give it a key with: surety keys create NAME --workspace=${id}`);
}

/** It needs the whole stack: runs must end, and NATS must be reached. */
export async function eraseUser(id: string, flags: ClientFlags): Promise<void> {
  const erased = await withLiveClient(flags, (client) => client.users.erase(id));
  if (flags.json) return printJson(erased);
  const { runs, memories, schedules } = erased;
  if (runs + memories + schedules === 0)
    note("That user had no runs, memories or schedules here. Check the id and --workspace.");
  print(
    `Erased ${id}, with ${counted(runs, "run")}, ${counted(schedules, "schedule")} `,
    `and ${memories} ${memories === 1 ? "memory" : "memories"}.`,
  );
}
