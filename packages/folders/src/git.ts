import { spawn } from "node:child_process";
import { pipeline } from "node:stream/promises";
import { brief, messageOf, SuretyError } from "#base";

const MAX_OUTPUT_BYTES = 128 * 1024 * 1024;
const MAX_COMPLAINT_CHARS = 2000;

/** Git with no one's configuration: no hook, filter or helper runs. */
const ISOLATED = {
  PATH: process.env.PATH,
  LC_ALL: "C",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
};

export type GitOptions = {
  signal: AbortSignal;
  env?: NodeJS.ProcessEnv;
  /** Leaves the operator's configuration in force, for the credentials that a remote asks for. */
  asOperator?: boolean;
  input?: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  /** Git is stopped once its output is longer than this. */
  maxBytes?: number;
};

export type GitResult = { output: Buffer; cut: boolean; complaint: string };

export class GitError extends SuretyError {
  constructor(complaint: string) {
    super("git_failed", `git failed: ${brief(complaint.replace(/\/\/[^/\s]*@/g, "//"), 400)}`);
  }
}

export async function git(args: string[], options: GitOptions): Promise<GitResult> {
  const { signal, input = [], maxBytes = MAX_OUTPUT_BYTES } = options;
  const env = { ...(options.asOperator ? operatorEnv() : ISOLATED), ...options.env };
  const child = spawn("git", args, { cwd: "/", env, signal });
  const chunks: Buffer[] = [];
  let bytes = 0;
  let complaint = "";
  child.stdout.on("data", (chunk: Buffer) => {
    if (bytes > maxBytes) return;
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) child.kill();
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-MAX_COMPLAINT_CHARS);
  });
  const closed = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
  const [exit, feeding] = await Promise.allSettled([closed, pipeline(input, child.stdin)]);

  signal.throwIfAborted();
  if (exit.status === "rejected") {
    const cause = messageOf(exit.reason);
    throw new SuretyError("git_missing", `Can't run git (${cause}). Install git where the executor runs.`);
  }
  const cut = bytes > maxBytes;
  if (exit.value !== 0 && !cut) throw new GitError(complaint);
  // A git that takes no input may be gone before its pipe is closed.
  if (feeding.status === "rejected" && options.input && !cut) throw feeding.reason;
  return { output: Buffer.concat(chunks).subarray(0, maxBytes), cut, complaint };
}

/** Started from a git hook, Surety inherits variables that point at the hook's own repository. */
function operatorEnv(): NodeJS.ProcessEnv {
  const pointers =
    /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;
  const inherited = Object.entries(process.env).filter(([name]) => !pointers.test(name));
  return { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0" };
}
