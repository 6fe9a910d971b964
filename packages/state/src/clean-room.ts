import { BASELINE, Baseline, type Check, type SourcedClause } from "#contracts";
import type { RunState } from "./run.ts";

export type CommandClause = SourcedClause & { check: Extract<Check, { kind: "command" }> };

export function baselineSnapshot({ baseline }: RunState): string | undefined {
  const scan = baseline?.findings.find(({ tool }) => tool === BASELINE)?.result;
  return scan?.status === "ok" ? Baseline.parse(scan.facts).snapshot : undefined;
}

/** False for a run of format 1, whose guards only forbid changes. */
export function provesTests({ contract }: RunState): boolean {
  return contract.guards.some(({ cleanRoom }) => cleanRoom);
}

/** The contract's checks that run in a clean room, in order. A plan's own run in the folder, as its work does. */
export function cleanRoomClauses(run: RunState): CommandClause[] {
  const hasRoom = run.survey !== undefined && (provesTests(run) || run.contract.heldOut !== undefined);
  return run.contract.clauses.filter(
    (clause): clause is CommandClause => hasRoom && clause.check.kind === "command",
  );
}
