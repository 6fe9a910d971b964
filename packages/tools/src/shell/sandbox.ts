import { lstatSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { brief, messageOf, SuretyError } from "#base";
import type { FolderRules } from "#contracts";
import { codeOf } from "#folders";
import { withGitLayout } from "./git-layout.ts";
import { type GitView, gitViewOf } from "./git-view.ts";
import { exceeded, type Limits } from "./limits.ts";
import { mounts } from "./mounts.ts";
import { type Ending, type Launch, runProcess } from "./process.ts";
import { findProgram, readablePaths } from "./toolchains.ts";

export type Confinement = { rules: FolderRules; network: boolean; readOnly: string[]; limits: Limits };
type Time = { timeoutMs: number; signal: AbortSignal };

/**
 * The first process of a pid namespace takes all others with it, and only then is its exit reported.
 * It also ignores most signals, so it is a shell of ours and not the command.
 */
const INIT = ["--as-pid-1", "--", "/bin/sh", "-c", '"$@"; exit $?', "sandbox"];

/** Git refuses a repository that another user owns, to guard against what the sandbox already contains. */
const TRUST_THE_FOLDER = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "safe.directory",
  GIT_CONFIG_VALUE_0: "*",
  // The folder is a mount of its own, and its repository may begin above it.
  GIT_DISCOVERY_ACROSS_FILESYSTEM: "1",
};

/** Runs the program under bubblewrap, which sees `launch.cwd` and little else. */
export function runSandboxed(launch: Launch, confinement: Confinement, time: Time): Promise<Ending> {
  return withGitLayout(launch.cwd, async (layout) => {
    const view = await gitViewOf(launch.cwd, layout, confinement.rules.hidden, time.signal);
    return runBubblewrap(launch, confinement, view, time).finally(() => view.remove());
  });
}

async function runBubblewrap(
  launch: Launch,
  { rules, network, readOnly, limits }: Confinement,
  view: GitView,
  time: Time,
): Promise<Ending> {
  const root = launch.cwd;
  const program = process.env.SURETY_BWRAP || findProgram(["bwrap"], root);
  if (!program) throw noSandbox("bwrap is not on PATH");
  const args = [
    identity(root),
    ["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"],
    network ? [] : ["--unshare-net"],
    ["--die-with-parent", "--json-status-fd", "3"],
    ["--tmpfs", "/tmp", "--dir", "/var/tmp", "--dir", homedir()],
    await mounts(root, [...readablePaths(root, network), ...readOnly], rules, view),
    ["--proc", "/proc", "--dev", "/dev", "--chdir", root],
    [...INIT, launch.program, ...launch.args],
  ].flat();
  const watch = (status: string) => {
    const [, pid] = /"child-pid": (\d+)/.exec(status) ?? [];
    return pid ? exceeded(Number(pid), limits) : undefined;
  };
  const undoRedirect = watchGitRedirect(root);
  const ending = await runProcess(
    { program, args, cwd: root, env: { ...TRUST_THE_FOLDER, ...launch.env } },
    { ...time, watch },
  )
    .catch((error) => {
      if (codeOf(error) !== "ENOENT" && codeOf(error) !== "EACCES") throw error;
      throw noSandbox(messageOf(error));
    })
    .finally(undoRedirect);
  // Bubblewrap reports an exit code only for a command that it got to start.
  if (ending.exitCode !== null && !ending.status.includes('"exit-code"')) throw noSandbox(ending.stderr);
  return ending;
}

/** A user namespace maps one user, so in one even root could not write to a folder that another owns. */
function identity(root: string): string[] {
  const borrowed = process.getuid?.() === 0 && statSync(root).uid !== 0;
  return borrowed
    ? ["--cap-drop", "ALL", "--cap-add", "CAP_DAC_OVERRIDE", "--cap-add", "CAP_FOWNER"]
    : ["--unshare-user", "--cap-drop", "ALL"];
}

/** A new .git/commondir would make git read its config from elsewhere, and no mount can forbid a new file. */
function watchGitRedirect(root: string): () => void {
  const kindOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });
  const redirect = join(root, ".git", "commondir");
  const watched = kindOf(join(root, ".git"))?.isDirectory() && !kindOf(redirect);
  return () => {
    if (watched) rmSync(redirect, { force: true, recursive: true });
  };
}

function noSandbox(cause: string): SuretyError {
  return new SuretyError(
    "no_sandbox",
    `The command did not run because its sandbox can't start (${brief(cause, 200)}). Install bubblewrap and ` +
      'allow user namespaces, or run commands unprotected with shell({ sandbox: "none" }) or SURETY_SANDBOX=none.',
  );
}
