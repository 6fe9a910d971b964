import { hash, randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "@modelcontextprotocol/client";
import { z } from "zod";
import { canonicalJson, decodeText, messageOf, parseUserData, SuretyError } from "#base";
import { configFolder } from "#folders";
import { type Address, nameOf, type Server } from "./server.ts";

/* A server's tools are written down beside the config when it is first loaded, and stay as they were then. */

const LOCK_FILE = "surety.mcp.json";
const COMPARE_EVERY_MS = 60_000;
const COMPARE_TIMEOUT_MS = 5_000;

const Listed = z.object({
  name: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
  inputSchema: z.looseObject({ type: z.literal("object") }),
});
export type Listed = z.infer<typeof Listed>;

const Lock = z.record(z.string(), z.array(Listed));

type Written = Address & { cwd?: string; env?: object; headers?: unknown };
type Terms = { name: string | undefined; wanted: string[]; reach: () => Promise<Server> };

/** The server is asked only outside a config, where the file has no list, or where that lacks a wanted tool. */
export async function listOf(server: Written, { name: given, wanted, reach }: Terms): Promise<Listed[]> {
  const folder = configFolder.getStore();
  const file = folder && join(folder, LOCK_FILE);
  const name = given ?? keyOf(server, folder);
  const locked = file ? new Map(Object.entries(readLock(file))).get(name) : undefined;
  if (locked && wanted.every((tool) => locked.some((listed) => listed.name === tool))) return locked;

  const { connect, disconnect } = await import("./connect.ts");
  const client = await connect(await reach());
  const offered = await ask(client).finally(() => disconnect(client));
  // Published agents rest on the entries that are there, so only the wanted ones are added.
  const isAdded = (tool: Listed) =>
    wanted.includes(tool.name) && !locked?.some((old) => old.name === tool.name);
  const tools = locked ? [...locked, ...offered.filter(isAdded)] : offered;
  if (file) writeLock(file, { ...readLock(file), [name]: tools });
  return tools;
}

async function ask(client: Client, timeout?: number): Promise<Listed[]> {
  return z.array(Listed).parse((await client.listTools(undefined, { timeout, cacheMode: "bypass" })).tools);
}

/** By config and address, the settings that it has been given, in their order. */
const variants = new Map<string, string[]>();

/**
 * Hashed, since arguments and a query may hold a key. One address may offer other tools under other settings.
 * Those differ between machines, so they are told apart by their place in the config.
 */
function keyOf(server: Written, folder: string | undefined): string {
  const whole = "url" in server ? [server.url] : [server.command, server.args];
  const key = `${nameOf(server)} ${hash("sha256", JSON.stringify(whole)).slice(0, 8)}`;
  if (!folder) return key;
  const { cwd, env, headers } = server;
  const settings = JSON.stringify([cwd, env, typeof headers === "function" ? String(headers) : headers]);
  const known = [...new Set([...(variants.get(join(folder, key)) ?? []), settings])];
  variants.set(join(folder, key), known);
  const place = known.indexOf(settings);
  return place === 0 ? key : `${key} ${place + 1}`;
}

function readLock(file: string): z.infer<typeof Lock> {
  if (!existsSync(file)) return {};
  try {
    return parseUserData(Lock, JSON.parse(decodeText(readFileSync(file))), LOCK_FILE);
  } catch (error) {
    throw new SuretyError(
      "invalid_config",
      `Can't read ${LOCK_FILE}. Delete it to list the tools anew. ${messageOf(error)}`,
    );
  }
}

function writeLock(file: string, lock: z.infer<typeof Lock>): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, `${JSON.stringify(lock, null, 2)}\n`);
    renameSync(draft, file);
  } catch (error) {
    process.emitWarning(
      `${LOCK_FILE} was not written, so each service will ask for the list. ${messageOf(error)}`,
    );
  }
}

/** Gives the names of the offered tools that the server has since added, dropped or changed, and warns of them once. */
export function watcherOf(address: Address, locked: Listed[], only: string[] | undefined) {
  const compared = new WeakMap<Client, { at: number; changed: string[] }>();
  let told = "";
  return async (client: Client): Promise<string[]> => {
    const last = compared.get(client);
    if (last && Date.now() - last.at < COMPARE_EVERY_MS) return last.changed;
    const now = await ask(client, COMPARE_TIMEOUT_MS).catch(() => locked);
    const shapeIn = (list: Listed[], name: string) =>
      canonicalJson(list.filter((tool) => tool.name === name));
    const names = only ?? [...new Set([...locked, ...now].map(({ name }) => name))];
    const changed = names.filter((name) => shapeIn(locked, name) !== shapeIn(now, name));
    compared.set(client, { at: Date.now(), changed });
    if (changed.length > 0 && told !== (told = JSON.stringify(changed))) {
      const advice = `Agents keep the list that they had. To take the new one, delete its entry in ${LOCK_FILE}.`;
      process.emitWarning(
        `The ${nameOf(address)} has changed its tools ${told}. ${advice}`,
        "McpToolsChanged",
      );
    }
    return changed;
  };
}
