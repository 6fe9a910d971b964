import { createReadStream, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { type Archive, artifactsIn, type ReadArtifact, readExport, treeOf } from "#audit";
import { SuretyError } from "#base";
import type { Client } from "#client";
import { Id, type RunEvent } from "#contracts";
import { withReadingClient } from "../connect.ts";
import { fileFailure, STANDARD_STREAM } from "../files.ts";
import type { ProjectFlags } from "../flags.ts";
import { note, paint } from "../terminal.ts";
import { counted } from "../words.ts";

/** A run and its children, from a server or from an export. `client` is there for the first. */
export type RunRecord = { history: RunEvent[]; children: RunEvent[][]; read: ReadArtifact; client?: Client };

/** Each name is an export's path or a run's id. A gateway is looked for only if some name is an id. */
export async function withRecords<const Names extends string[], Result>(
  names: Names,
  flags: ProjectFlags,
  use: (records: { [Index in keyof Names]: RunRecord }) => Result | Promise<Result>,
): Promise<Result> {
  const open = async (client?: Client) => {
    const records = names.map((name) =>
      client && !isFile(name) ? fromServer(client, name) : fromFile(name),
    );
    return use((await Promise.all(records)) as Parameters<typeof use>[0]);
  };
  return names.every(isFile) ? open() : withReadingClient(flags, open);
}

function isFile(name: string): boolean {
  if (name === STANDARD_STREAM || !Id.safeParse(name).success) return true;
  return statSync(name, { throwIfNoEntry: false })?.isFile() ?? false;
}

async function fromServer(client: Client, runId: string): Promise<RunRecord> {
  const [history = [], ...children] = await treeOf(client, runId);
  return { history, children, read: client.artifacts.download, client };
}

async function fromFile(path: string): Promise<RunRecord> {
  const archive = await openExport(path);
  const history = archive.histories.get(archive.runId);
  const advice = "Run surety verify on it to see where.";
  if (!history?.length)
    throw new SuretyError("damaged_record", `${path} has lost its run's start. ${advice}`);
  if (archive.problems.length > 0) {
    const places = counted(archive.problems.length, "place");
    note(
      paint("yellow", `${path} is damaged in ${places}, so only what precedes the damage is used. ${advice}`),
    );
  }
  const children = [...archive.histories.values()].filter((other) => other !== history && other.length > 0);
  return { history, children, read: artifactsIn(archive) };
}

export function openExport(path: string): Promise<Archive> {
  const input = path === STANDARD_STREAM ? process.stdin : createReadStream(path);
  const lines = createInterface({ input, crlfDelay: Infinity });
  return readExport(lines, path).catch(fileFailure("read", path));
}
