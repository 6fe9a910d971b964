import { messageOf, SuretyError } from "#base";
import type { RunEvent, RunResult } from "#contracts";
import { checkInvariants, checkTree, INVARIANTS, ownEvents, readNamed } from "#state";
import { agentsIn } from "./export.ts";
import type { Archive, Problem } from "./read.ts";
import { type ReadArtifact, rebuildBody, requestsOf } from "./request.ts";

export type Verification = {
  runId: string;
  /** The export is whole, and its runs kept every invariant. That says nothing of their outcome. */
  verified: boolean;
  digest?: string;
  checked: { runs: number; events: number; requests: number; artifacts: number };
  /** Agents whose definition the export names and doesn't hold. */
  withheld: string[];
  /** Absent for a run that had not ended. */
  result?: RunResult;
  problems: Problem[];
};

type Finding = { event: RunEvent; message: string };

export function artifactsIn({ artifacts }: Archive): ReadArtifact {
  return async (sha256) => {
    const content = artifacts.get(sha256);
    if (content) return content;
    throw new SuretyError("unknown_artifact", `The export lacks artifact ${sha256}.`);
  };
}

/** Needs nothing but the archive: no server, no model, no tool and no user code. */
export async function verify(archive: Archive): Promise<Verification> {
  const { runId, digest, lineOf, agents } = archive;
  const histories = [...archive.histories.values()];
  const events = histories.flat();
  const findings = [
    ...violationsIn(archive),
    ...absentees(archive),
    ...(await faultyArtifacts(archive, events)),
    ...(await faultyRequests(archive)),
  ];
  const problems: Problem[] = [
    ...archive.problems,
    ...(archive.histories.has(runId)
      ? []
      : [{ line: 1, message: `The export has no event of run ${runId}.` }]),
    ...findings.map(({ event, message }) => ({
      line: lineOf.get(event) ?? 0,
      runId: event.runId,
      seq: event.seq,
      message,
    })),
  ].sort((a, b) => a.line - b.line);

  return {
    runId,
    verified: problems.length === 0,
    digest,
    checked: {
      runs: histories.length,
      events: events.length,
      requests: requestsOf(events).length,
      artifacts: archive.artifacts.size,
    },
    withheld: agents.flatMap(({ id, version, definition }) => (definition ? [] : `${id}@${version}`)),
    result: archive.histories.get(runId)?.find((event) => event.type === "run.finished")?.data.result,
    problems,
  };
}

/** A run that has lost events is checked by itself: its links would only report the loss again. */
function violationsIn({ histories, broken }: Archive): Finding[] {
  const those = (areBroken: boolean) =>
    [...histories].filter(([runId]) => broken.has(runId) === areBroken).map(([, history]) => history);
  return [...checkTree(those(false)), ...those(true).flatMap(checkInvariants)].flatMap(
    ({ invariant, runId, seq, message }) => {
      const event = histories.get(runId)?.[seq - 1];
      return event
        ? { event, message: `${message} (Invariant ${invariant}: ${INVARIANTS[invariant]}.)` }
        : [];
    },
  );
}

function* absentees({ histories, agents }: Archive): Iterable<Finding> {
  for (const history of histories.values()) {
    for (const event of ownEvents(history)) {
      if (event.type === "child.started" && !histories.has(event.data.runId))
        yield { event, message: `The export lacks the child ${event.data.runId}.` };
    }
    for (const { id, version, event } of agentsIn(history)) {
      if (!agents.some((agent) => agent.id === id && agent.version === version))
        yield { event, message: `The export lacks the agent ${id}@${version}.` };
    }
  }
}

async function faultyArtifacts({ artifacts }: Archive, events: RunEvent[]): Promise<Finding[]> {
  const find = async (sha256: string) => {
    const content = artifacts.get(sha256);
    return content && { content };
  };
  const findings: Finding[] = [];
  for await (const { event, sha256, bytes, found } of readNamed(events, find)) {
    const size = found?.content.length;
    if (size === undefined) findings.push({ event, message: `The export lacks artifact ${sha256}.` });
    else if (size !== (bytes ?? size))
      findings.push({ event, message: `Artifact ${sha256} has ${size} bytes, not ${bytes}.` });
  }
  return findings;
}

/** A run's requests build on each other, so only the first that fails is told. */
async function faultyRequests(archive: Archive): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const history of archive.histories.values()) {
    const failures: Finding[] = [];
    for (const event of requestsOf(history)) {
      await rebuildBody(event, history, artifactsIn(archive)).catch((error: unknown) =>
        failures.push({ event, message: messageOf(error) }),
      );
    }
    const [first, ...rest] = failures;
    const more = rest.length > 0 ? ` Nor can ${rest.length} more.` : "";
    if (first) findings.push({ ...first, message: first.message + more });
  }
  return findings;
}
