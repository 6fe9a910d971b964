import { execFileSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import {
  type ArtifactRef,
  BASELINE,
  Baseline,
  type Guard,
  INSPECT,
  type InspectArguments,
  Inspection,
  isToolOutput,
  type Source,
  SURVEY,
  Survey,
  type ToolContext,
} from "#contracts";
import { freshFolder, writeFolder } from "../../../test/support/fresh.ts";
import { shell } from "../../../test/support/shell.ts";
import { type FolderOptions, openFolders } from "./folders.ts";

export type Files = Record<string, string | Buffer>;

export function folderWith(files: Files, dir = freshFolder()): string {
  return writeFolder(dir, files);
}

/** Runs a script as a person would, or as an agent's command does. */
export function sh(cwd: string, script: string, input?: Buffer): string {
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "test",
    GIT_COMMITTER_NAME: "test",
    EMAIL: "test@localhost",
  };
  return execFileSync("bash", ["-ec", script], { cwd, env, input, stdio: "pipe" }).toString().trim();
}

export function repositoryWith(files: Files): string {
  const dir = folderWith(files);
  sh(dir, "git init -q -b main && git add -A && git commit -qm first");
  return dir;
}

export const guard = (kind: Guard["kind"], ...globs: string[]): Guard => ({ kind, source: "caller", globs });

type Setting = Partial<FolderOptions> & { dir?: string; source?: Source };

/** One run. Each call opens the folders anew, as if another executor served it. */
export function runIn({ dir: workspace = freshFolder(), source, ...settings }: Setting) {
  const options = {
    dataDir: freshFolder(),
    repositories: {},
    workspaceDir: () => workspace,
    setupShell: ({ env, secrets }) => shell({ network: true, env, secrets }),
    ...settings,
  };
  const key = { workspaceId: "default", runId: randomUUID() };
  const dir = openFolders(options).dirOf({ ...key, rootRunId: key.runId, source });
  const artifacts = new Map<string, Buffer>();
  const context: ToolContext = {
    ...key,
    userId: "user",
    callId: "c1",
    idempotencyKey: "key",
    signal: new AbortController().signal,
    dir,
    folder: { seenHash: () => undefined, guards: [], foreign: [], hidden: [options.dataDir] },
    secret: (name) => `value of ${name}`,
    store(content, about) {
      const sha256 = createHash("sha256").update(content).digest("hex");
      artifacts.set(sha256, Buffer.from(content));
      return { sha256, bytes: Buffer.byteLength(content), ...about };
    },
  };
  const contentOf = (ref?: ArtifactRef) => artifacts.get(ref?.sha256 ?? "") ?? Buffer.alloc(0);

  async function call(name: string, args: unknown) {
    const folders = openFolders(options);
    onTestFinished(() => folders.close());
    const tool = folders.tools.find((candidate) => candidate.name === name);
    const output = await tool?.run(tool.input.parse(args), context);
    if (!isToolOutput(output)) throw new Error(`${name} gave no ToolOutput`);
    return output;
  }

  /** Takes the baseline, and returns the way to compare with it. */
  async function baseline(...guards: Guard[]) {
    const { snapshot } = Baseline.parse((await call(BASELINE, { guards })).facts);
    return async (args: Partial<InspectArguments> = {}) => {
      const usual = { baseline: snapshot, guards, foreign: [], byChecks: [], deliverables: [] };
      const { facts, evidence } = await call(INSPECT, { ...usual, ...args });
      return { ...Inspection.parse(facts), diff: contentOf(evidence?.[0]?.artifact).toString() };
    };
  }

  const survey = async () => Survey.parse((await call(SURVEY, { source })).facts);
  return { key, dir, context, call, survey, baseline, contentOf, sh: (script: string) => sh(dir, script) };
}
