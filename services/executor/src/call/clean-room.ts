import { INSPECT, Inspection, ROOT_TASK, type Tool } from "#contracts";
import { readArtifact } from "#runtime";
import {
  baselineSnapshot,
  type Call,
  CHECK_TIMEOUT_MS,
  cleanRoomClauses,
  provesTests,
  type RunState,
  rootOf,
} from "#state";
import type { Executor } from "../executor.ts";
import { outlastingOutages } from "./outages.ts";

/** The tool for a call: for a command check that is due a clean room, the shell with the layers of the proof around it. */
export function withCleanRoom({ runtime, folders }: Executor, run: RunState, call: Call, shell: Tool): Tool {
  const clauses = call.origin === "check" && call.taskId === ROOT_TASK ? cleanRoomClauses(run) : [];
  const clause = clauses.find(({ id }) => id === call.clauseId);
  const baseline = clause && baselineSnapshot(run);
  if (!clause || !baseline) return shell;

  const { round, rounds } = rootOf(run);
  const scan = round?.findings.find(({ tool }) => tool === INSPECT)?.result;
  const { run: command, timeoutMs = CHECK_TIMEOUT_MS, excused } = clause.check;
  const heldOut = () =>
    Promise.all(
      (run.contract.heldOut ?? []).map(async ({ path, artifact }) => ({
        path,
        content: await readArtifact(runtime.store.artifacts, run.workspaceId, artifact.sha256),
      })),
    );
  const inRooms = folders.inCleanRoom(shell, run.input.source, {
    command,
    timeoutMs,
    excused,
    failsFirst: clause.failsFirst,
    baseline,
    work: scan && Inspection.parse(scan.facts).snapshot,
    round: String(rounds),
    isFollowed: clause !== clauses.at(-1),
    protectsTests: provesTests(run),
    heldOut,
  });
  return outlastingOutages(runtime, inRooms);
}
