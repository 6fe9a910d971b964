import { realpath } from "node:fs/promises";
import { type Evidence, type Tool, type ToolContext, type ToolOutput, toolOutput } from "#contracts";
import { loadSeed } from "../room/seed.ts";
import { testsIn } from "../runners/reports.ts";
import { SETUP_TIMEOUT_MS } from "../setup/setups.ts";
import { ObjectStore } from "../snapshot/objects.ts";
import { loadSnapshot } from "../snapshot/snapshot.ts";
import { loadSuite } from "../suite/suite.ts";
import type { RunFiles } from "../volume.ts";
import { checkBaseline } from "./before.ts";
import { checkWork, type Proved } from "./check.ts";
import { titleOf } from "./inventory.ts";
import type { Site } from "./site.ts";
import type { Shown } from "./trial.ts";
import { type Work, workIn } from "./work.ts";

/** More runs of the command than all the layers and their retries can make. */
const MAX_RUNS = 48;
const MAX_TIMEOUT_MS = 2 ** 30;
/** The bug may be an endless loop. Where only the list of tests is wanted, that isn't waited out. */
const LISTING_TIMEOUT_MS = 120_000;

export type CheckTerms = Pick<Site, "command" | "timeoutMs" | "round" | "isFollowed" | "setup"> & {
  excused?: string[];
  /** The baseline's own verdict counts, so it gets all of the check's time. */
  failsFirst?: boolean;
  baseline: string;
  /** The snapshot to check. Without one the check runs on the baseline, and its tests are listed. */
  work?: string;
  protectsTests: boolean;
  heldOut(): Promise<{ path: string; content: Uint8Array }[]>;
};

/** The shell as a check gets it. It keeps its name and its arguments, so policies and approvals hold for it. */
export function inCleanRoom(
  shell: Tool,
  filesOf: (context: ToolContext) => RunFiles,
  terms: CheckTerms,
): Tool {
  return {
    ...shell,
    // The shell itself is closed by whoever holds it.
    close: undefined,
    timeoutMs: (args) => Math.min(shell.timeoutMs(args) * MAX_RUNS + SETUP_TIMEOUT_MS, MAX_TIMEOUT_MS),
    run: (_, context) => runCheck(shell, filesOf(context), terms, context),
  };
}

export async function runCheck(
  shell: Tool,
  files: RunFiles,
  terms: CheckTerms,
  context: ToolContext,
): Promise<ToolOutput> {
  const { command, round, isFollowed, excused = [], setup } = terms;
  const heldOut = (await terms.heldOut()).map(({ path, content }) => ({
    path: Buffer.from(path).toString("latin1"),
    content,
    executable: content[0] === 0x23 && content[1] === 0x21,
  }));
  const site: Site = {
    files,
    context,
    root: await realpath(context.dir),
    baseline: await loadSnapshot(files, terms.baseline),
    seed: await loadSeed(files),
    suite: terms.protectsTests ? await loadSuite(files) : undefined,
    shell,
    command,
    timeoutMs:
      terms.work || terms.failsFirst ? terms.timeoutMs : Math.min(terms.timeoutMs, LISTING_TIMEOUT_MS),
    round,
    isFollowed,
    excused,
    heldOut,
    setup,
  };
  if (terms.work === undefined) return baselineOutput(await checkBaseline(site), context);
  const objects = await ObjectStore.open(files, context.signal);
  const work = await workIn(terms.work, await loadSnapshot(files, terms.work), { ...site, objects });
  return outputOf(await checkWork(site, work), work, context);
}

const WITHHELD = "Its output is withheld, since it ran with held-out files.";

function baselineOutput(shown: Shown, context: ToolContext): ToolOutput {
  const { output, reports, exitCode } = shown.trial;
  const failing = [...testsIn(reports).values()].filter(({ status }) => status === "failed").length;
  const verdict =
    exitCode === 0 && failing > 0 ? { passed: false, detail: `${failing} of its tests fail` } : undefined;
  return toolOutput({
    ...output,
    text: shown.secret ? WITHHELD : output.text,
    value: { exitCode, verdict },
    evidence: evidenceOf([shown], context),
  });
}

function outputOf({ proof, refusal, trials, telling }: Proved, work: Work, context: ToolContext): ToolOutput {
  const failedLayer = proof.layers.find(({ status }) => status === "failed")?.layer;
  const showsIt = !telling?.secret && failedLayer !== "heldOut" && failedLayer !== "control";
  const { facts, text = "" } = telling?.trial.output ?? {};
  const counts = proof.tests ? `; tests that pass: ${proof.tests.passed}` : "";
  return toolOutput({
    text: [refusal && adviceOn(failedLayer, work), showsIt && text].filter(Boolean).join("\n") || WITHHELD,
    facts: { ...facts, proof },
    value: {
      verdict: { passed: !refusal, detail: refusal ?? `exit code ${telling?.trial.exitCode}${counts}` },
    },
    evidence: evidenceOf(trials, context),
  });
}

function adviceOn(layer: string | undefined, { tests }: Work): string {
  if (layer === "heldOut")
    return "Held-out tests are ones that you can't see. Make the code right in general.";
  if (layer === "control")
    return "The check must still be able to fail. Undo what keeps it from that, and fix the code itself.";
  const kept = tests.slice(0, 5).map(({ change }) => change.name);
  return (
    "The check runs on a clean copy: the folder as it was, with your changes but for those to installed packages " +
    `and to files that git ignores.${kept.length > 0 ? ` It must pass both with and without your changes to ${kept.join(", ")}.` : ""}`
  );
}

/** A judge's reasons go back to the agent, so what ran with held-out files is marked for it to pass over. */
function evidenceOf(trials: Shown[], context: ToolContext): Evidence[] {
  return trials.flatMap(({ trial, purpose, secret }, index) => {
    const uriOf = (kind: string) =>
      `${secret ? "held-out" : kind}:${context.callId}${index > 0 ? `#${index + 1}` : ""}`;
    const printed = (trial.output.evidence ?? []).flatMap((item): Evidence[] => {
      if (index === 0 && !secret) return [item];
      return item.kind === "process"
        ? [{ ...item, uri: uriOf("process"), summary: `${item.summary}, ${purpose}` }]
        : [];
    });
    const tests = index === 0 ? [...testsIn(trial.reports).values()] : [];
    if (tests.length === 0) return printed;
    const list = tests.map((test) => `${test.status} ${titleOf(test)}\n`).join("");
    const artifact = context.store(list, { mediaType: "text/plain", name: "tests.txt" });
    return [
      ...printed,
      { kind: "report", uri: uriOf("tests"), summary: `Each test's verdict, ${purpose}`, artifact },
    ];
  });
}
