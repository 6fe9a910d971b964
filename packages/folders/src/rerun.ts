import { createHash } from "node:crypto";
import { mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isRecord, messageOf, SuretyError } from "#base";
import {
  type Check,
  type Guard,
  type Inspection,
  Proof,
  type Tool,
  type ToolContext,
  Verdict,
} from "#contracts";
import { git } from "./git.ts";
import { compareWithBaseline, recordBaseline } from "./inspect.ts";
import { runCheck } from "./proof/tool.ts";
import { inRoom } from "./room/room.ts";
import { loadSeed } from "./room/seed.ts";
import { TEST_GUARDS } from "./test-files.ts";
import { type RunFiles, removeTree, runFiles } from "./volume.ts";

const CHECK_TIMEOUT_MS = 600_000;

export type Rerun = {
  /** The repository as it was before the patch. It is left untouched. */
  dir: string;
  checks: Omit<Extract<Check, { kind: "command" }>, "kind">[];
  protectTests: boolean;
  shell: Tool;
  signal: AbortSignal;
};

export type Attempt = { patch?: Uint8Array; heldOut?: { path: string; content: Uint8Array }[] };

export type RerunResult = {
  /** Empty where there are violations, which leave nothing to trust. */
  checks: { passed: boolean; detail: string; output: string; proof?: Proof }[];
  /** Protected files that the patch changes. */
  violations: string[];
  findings: NonNullable<Inspection["findings"]>;
};

/** Holds a patch to the checks as a run's last round does, with no run. */
export async function rerunChecks(terms: Rerun & Attempt): Promise<RerunResult> {
  const home = await realpath(await mkdtemp(join(tmpdir(), "surety-")));
  try {
    const prove = await prepareChecks(home, terms, terms.heldOut);
    const { patch, signal } = terms;
    // Without a ceiling, git would take a repository above the copy for the one to patch.
    const env = { GIT_CEILING_DIRECTORIES: home };
    return await prove(async (dir) => {
      if (!patch?.length) return;
      await git(["-C", dir, "apply", "--whitespace=nowarn"], { signal, env, input: [patch] }).catch(
        (error) => {
          const advice = "Give the folder as it was before the run";
          throw new SuretyError(
            "invalid_input",
            `The patch doesn't apply to ${terms.dir}. ${advice}. ${messageOf(error)}`,
          );
        },
      );
    });
  } finally {
    await removeTree(home);
  }
}

type Prove = (change: (dir: string) => Promise<void>, heldOut?: Attempt["heldOut"]) => Promise<RerunResult>;

/** Runs the checks on the baseline, once for any number of changes. Each change is made in a copy below `home`. */
export async function prepareChecks(
  home: string,
  terms: Rerun,
  usualHeldOut: Attempt["heldOut"] = [],
): Promise<Prove> {
  const { checks, protectTests, shell, signal } = terms;
  const context = contextOf(home, terms);
  const files = runFiles(home, context);
  const guards: Guard[] = protectTests ? TEST_GUARDS.map((guard) => ({ ...guard, source: "agent" })) : [];
  const { id: baseline } = await recordBaseline(
    files,
    { guards, checks: checks.map(({ run }) => run) },
    context,
  );

  async function runAll(round: string, heldOut = usualHeldOut, work?: string) {
    const outputs = [];
    for (const [index, { run: command, timeoutMs = CHECK_TIMEOUT_MS, excused }] of checks.entries()) {
      const turn = { round, isFollowed: index < checks.length - 1 };
      const check = {
        command,
        timeoutMs,
        excused,
        protectsTests: protectTests,
        heldOut: async () => heldOut,
      };
      outputs.push(await runCheck(shell, files, { ...turn, ...check, baseline, work }, context));
    }
    return outputs;
  }
  await runAll("baseline");

  return async (change, heldOut) => {
    const {
      snapshot,
      violations,
      findings = [],
    } = await inspectCopy(files, change, { baseline, guards }, context);
    if (violations.flat().length > 0) return { checks: [], violations: violations.flat(), findings };
    const outputs = await runAll(snapshot, heldOut, snapshot);
    const results = outputs.map(({ text, facts, value }) => ({
      ...Verdict.parse(isRecord(value) && value.verdict),
      output: text,
      proof: Proof.optional().parse(facts?.proof),
    }));
    return { checks: results, violations: [], findings };
  };

  async function inspectCopy(
    files: RunFiles,
    change: (dir: string) => Promise<void>,
    base: { baseline: string; guards: Guard[] },
    context: ToolContext,
  ) {
    const furnishing = { seed: await loadSeed(files), shared: [], placed: [], sharing: "copy" as const };
    return inRoom(join(home, "copies"), furnishing, signal, async ({ dir }) => {
      await change(dir);
      const args = { ...base, foreign: [], byChecks: [], deliverables: [] };
      return (await compareWithBaseline(files, args, { ...context, dir })).facts;
    });
  }
}

function contextOf(home: string, { dir, signal }: Rerun): ToolContext {
  return {
    workspaceId: "rerun",
    runId: "rerun",
    userId: "rerun",
    callId: "rerun",
    idempotencyKey: "rerun",
    signal,
    dir,
    folder: { seenHash: () => undefined, guards: [], foreign: [], hidden: [home] },
    secret: (name) => process.env[name] ?? "",
    store: (content, about) => ({
      sha256: createHash("sha256").update(content).digest("hex"),
      bytes: Buffer.byteLength(content),
      ...about,
    }),
  };
}
