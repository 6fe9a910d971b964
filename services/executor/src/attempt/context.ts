import { wholeCharacters } from "#base";
import { type Artifact, type FolderRules, MediaType, type ToolContext } from "#contracts";
import { artifactOf } from "#runtime";
import { type RunState, rootRunIdOf, runScopeOf, scopesOfOthers, taskOf } from "#state";
import type { Executor } from "../executor.ts";
import type { Job } from "./job.ts";

const MAX_NAME_CHARS = 256;

type About = Parameters<ToolContext["store"]>[1];

export async function scopesOfOtherRuns({ runtime }: Executor, run: RunState) {
  const holdsItAll = run.locks.some(({ id, scope }) => id === "folder" && scope?.includes("**"));
  if (run.input.source || holdsItAll) return [];
  return runtime.store.log.scopesBeside({ workspaceId: run.workspaceId, runId: rootRunIdOf(run) });
}

export async function folderRules({ executor, run, call, tool }: Job): Promise<FolderRules> {
  const task = taskOf(run, call.taskId);
  const writes = tool.folder === "write";
  const others = writes ? await scopesOfOtherRuns(executor, run) : [];
  const held = others.flatMap(({ scope, released }) => (released ? [] : scope));
  return {
    seenHash: (path) => (Object.hasOwn(task.seenHashes, path) ? task.seenHashes[path] : undefined),
    guards: run.contract.guards,
    // What a check writes doesn't count, so it isn't held to the task's scope.
    confineTo: call.origin === "check" ? undefined : (task.spec?.writeScope ?? run.input.parent?.confineTo),
    foreign: writes ? [...scopesOfOthers(run, task), ...held] : [],
    hidden: executor.hidden,
  };
}

/** The tool's view of its call, and the artifacts that it stores. */
export function toolContext(
  { executor: { secrets, folders }, run, call }: Job,
  { idempotencyKey, folder }: Pick<ToolContext, "idempotencyKey" | "folder">,
  signal: AbortSignal,
): { context: ToolContext; artifacts: Artifact[] } {
  const artifacts: Artifact[] = [];
  const context: ToolContext = {
    ...runScopeOf(run),
    callId: call.callId,
    idempotencyKey,
    signal,
    dir: folders.dirOf({
      workspaceId: run.workspaceId,
      rootRunId: rootRunIdOf(run),
      source: run.input.source,
    }),
    folder,
    secret: (name) => secrets.get(name, run.workspaceId),
    store(content, given) {
      const about = recordable(
        { ...given },
        typeof content === "string" ? "text/plain" : "application/octet-stream",
      );
      const artifact =
        typeof content === "string"
          ? artifactOf(secrets.mask(content), inUtf8(about))
          : artifactOf(secrets.maskBytes(content), about);
      artifacts.push(artifact);
      return artifact.ref;
    },
  };
  return { context, artifacts };
}

/** A tool may pass on what a server called a file. If the store refused that, the call's result would be lost. */
function recordable({ mediaType, name }: About, otherwise: string): About {
  const label =
    typeof name === "string" && wholeCharacters(name.slice(-MAX_NAME_CHARS)).replace(/[\p{Cc}\p{Cs}]/gu, "?");
  return { mediaType: MediaType.safeParse(mediaType).data ?? otherwise, ...(label && { name: label }) };
}

/** A string is kept as UTF-8, whatever encoding it was read from. */
function inUtf8(about: About): About {
  const charset = /(?<=charset=)(?!utf-8)[^;]+/i;
  return charset.test(about.mediaType)
    ? { ...about, mediaType: about.mediaType.replace(charset, "utf-8") }
    : about;
}
