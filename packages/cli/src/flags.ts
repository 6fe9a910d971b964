import { type Command, InvalidArgumentError } from "commander";
import { Id } from "#contracts";

/** What says which project, and so which local stack, a command is about. */
export type ProjectFlags = { config?: string; dir?: string; dataDir?: string; workspace?: string };
export type ClientFlags = ProjectFlags & { json?: boolean };

export function withProjectFlags(command: Command): Command {
  return command
    .option("--config <file>", "the config file (default: surety.config.ts, if there is one)")
    .option("--dir <folder>", 'the folder of the workspace "default" (default: here)')
    .option("--data-dir <folder>", "where Surety keeps its data (default: in your state folder)");
}

export function withJsonFlags(command: Command): Command {
  return withProjectFlags(command).option("--json", "print JSON");
}

export function withWorkspaceFlag(command: Command): Command {
  return command.option(
    "--workspace <id>",
    "the workspace, for the operator (default: the key's own)",
    workspaceId,
  );
}

/** For a command that talks to a gateway. */
export function withClientFlags(command: Command): Command {
  return withWorkspaceFlag(withJsonFlags(command));
}

function workspaceId(text: string): string {
  if (Id.safeParse(text).success) return text;
  throw new InvalidArgumentError('Give an id that "surety workspaces list" shows.');
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function labels(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (name && value) return { ...earlier, [name]: value };
  throw new InvalidArgumentError("Write it as name=value, such as plan=gold.");
}

/** An unset shell variable makes an empty one. */
export function repeatedCommand(command: string, earlier?: string[]): string[] {
  if (command.trim()) return repeated(command, earlier);
  throw new InvalidArgumentError('Give a command, such as "npm test".');
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function milliseconds(text: string): number {
  const [, count, unit = ""] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  const unitMs = UNIT_MS[unit];
  if (unitMs) return Number(count) * unitMs;
  throw new InvalidArgumentError("Give a number and one of s, m, h or d, such as 30d.");
}

export function usDollars(text: string): number {
  if (/^\$?(\d{1,9}(\.\d*)?|\.\d+)$/.test(text)) return Number(text.replace("$", ""));
  throw new InvalidArgumentError("Give an amount in US dollars, with a point for decimals, such as 2.50.");
}

export type AgentName = { id: string; version?: string };

export function agentName(text: string): AgentName {
  const [, id, version] = /^([\w-]+)(?:@([\w.+-]+))?$/.exec(text) ?? [];
  if (id) return { id, version };
  throw new InvalidArgumentError("Write it as id or id@version, such as support@3.");
}

/** Writes a command for the user to copy, which reaches the same stack as this one did. */
export function commandFor({ config, dir, dataDir, workspace }: ProjectFlags): (words: string) => string {
  const flags = Object.entries({ config, dir, "data-dir": dataDir, workspace }).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, forShell(value)],
  );
  return (words) => ["surety", words, ...flags].join(" ");
}

function forShell(word: string): string {
  return /^[\w./@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
