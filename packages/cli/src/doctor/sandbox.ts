import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "#base";
import { isToolOutput, type Tool, type ToolContext } from "#contracts";
import type { Project } from "#host";
import { findBubblewrap } from "#stack";
import { shell } from "#tools";
import { fault, ok, type Verdict, warning } from "./finding.ts";

const APPARMOR = { name: "kernel.apparmor_restrict_unprivileged_userns", forbids: "1", allows: "0" };

/** The kernel's settings that forbid the user namespace that bubblewrap needs. */
const SYSCTLS = [
  APPARMOR,
  { name: "kernel.unprivileged_userns_clone", forbids: "0", allows: "1" },
  { name: "user.max_user_namespaces", forbids: "0", allows: "15000" },
];

/** Runs a command in each of the config's shells, or else in the one that command checks get. */
export async function checkSandbox(project: Project | undefined): Promise<Verdict> {
  const shells = (project?.tools ?? []).filter(isShell);
  const advice: string[] = [];
  const bwrap =
    process.env.SURETY_SANDBOX === "none" ? undefined : await findBubblewrap((line) => advice.push(line));
  if (bwrap) process.env.SURETY_BWRAP = bwrap;

  try {
    for (const tool of shells.length > 0 ? shells : [shell()]) await runCommand(tool);
  } catch (error) {
    const cause = messageOf(error);
    const message = [cause, bwrap ? namespaceRemedy(cause) : advice.at(-1)].filter(Boolean).join(" ");
    const isNeeded = !project || shells.length > 0;
    return isNeeded
      ? fault(message)
      : warning(`No agent has a shell, but command checks need one. ${message}`);
  }
  if (process.env.SURETY_SANDBOX === "none") {
    return warning("Commands run unprotected. Unset SURETY_SANDBOX to confine them.");
  }
  // Ubuntu may exempt its own bubblewrap, but never the one in a container.
  if (readSysctl(APPARMOR.name) === APPARMOR.forbids) {
    return warning(`A command ran, but under compose none would. ${changeOf(APPARMOR)}`);
  }
  return ok("A command ran in the shell.");
}

/** The built-in shell, under any name and options. No other tool is safe to call. */
function isShell({ description }: Tool): boolean {
  return description.startsWith(shell({ network: true }).description);
}

async function runCommand(tool: Tool): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "surety-doctor-"));
  try {
    const output = await tool.run({ command: "true", timeoutMs: 30_000 }, contextIn(dir));
    if (isToolOutput(output) && output.facts?.exitCode !== 0)
      throw new Error(`"true" failed: ${output.text}`);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

/** A call that belongs to no run, gets no secret and stores nothing. */
function contextIn(dir: string): ToolContext {
  const id = "doctor";
  return {
    workspaceId: id,
    userId: id,
    runId: id,
    callId: id,
    idempotencyKey: id,
    signal: new AbortController().signal,
    dir,
    folder: { seenHash: () => undefined, guards: [], foreign: [], hidden: [] },
    secret: () => "",
    store: (_, { mediaType }) => ({ sha256: "", bytes: 0, mediaType }),
  };
}

/** What to change when bubblewrap is there and failed with `cause`. */
export function namespaceRemedy(cause: string, read = readSysctl): string {
  const forbidding = SYSCTLS.filter(({ name, forbids }) => read(name) === forbids);
  if (forbidding.length > 0) return forbidding.map(changeOf).join(" ");
  if (
    !/namespace|uid map|RTM_NEWADDR|not permitted|permission denied/i.test(/\((.*)\)/.exec(cause)?.[1] ?? "")
  )
    return "";
  return (
    "In a container, turn off its seccomp and AppArmor profiles, as Surety's compose.yaml does. " +
    `A host with Ubuntu 24.04 or later also needs: sudo sysctl -w ${APPARMOR.name}=${APPARMOR.allows}`
  );
}

function changeOf({ name, forbids, allows }: (typeof SYSCTLS)[number]): string {
  return (
    `${name} is ${forbids}, which forbids user namespaces, under compose too. On the host, ` +
    `run "sudo sysctl -w ${name}=${allows}", and keep the setting in /etc/sysctl.d.`
  );
}

function readSysctl(name: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${name.replaceAll(".", "/")}`, "utf8").trim();
  } catch {
    return undefined;
  }
}
