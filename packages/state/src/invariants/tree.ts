import { canonicalJson } from "#base";
import type { RunEvent } from "#contracts";
import { eventsOf, type History } from "../events.ts";
import { ownEvents } from "../fork/history.ts";
import { miscounted } from "./counted.ts";
import type { Invariant, Violation } from "./rule.ts";
import { checkInvariants } from "./run.ts";

function violation(invariant: Invariant, { runId, seq }: RunEvent, message: string): Violation {
  return { invariant, runId, seq, message };
}

const differ = (first: unknown, second: unknown) => canonicalJson([first]) !== canonicalJson([second]);

/**
 * What is wrong with each of these runs, and between them. They may be of several trees, and a link is
 * checked where both its ends are given. Of runs that are still at work, read parents before children.
 */
export function checkTree(histories: readonly History[]): Violation[] {
  const byName = new Map(
    histories.map((history) => [`${history[0]?.workspaceId}/${history[0]?.runId}`, history]),
  );
  const links = histories.flatMap((parent) =>
    eventsOf(ownEvents(parent), "child.started").flatMap((started) => {
      const child = byName.get(`${started.workspaceId}/${started.data.runId}`);
      return child ? [...checkStart(parent, started, child), ...checkEnd(parent, started, child)] : [];
    }),
  );
  const byId = new Map(histories.map((history) => [history[0]?.runId ?? "", history]));
  const counts = histories.flatMap((history) =>
    Array.from(miscounted(history, byId), ([round, message]) => violation(10, round, message)),
  );
  return [...histories.flatMap(checkInvariants), ...links, ...counts, ...checkKeys(histories)];
}

function* checkStart(
  parent: History,
  started: RunEvent<"child.started">,
  child: History,
): Iterable<Violation> {
  const [above] = eventsOf(parent, "run.accepted");
  const [accepted] = eventsOf(child, "run.accepted");
  if (!above || !accepted) return;
  const { agent, budget, deadline = Infinity, parent: link } = accepted.data;
  const { rootRunId = above.runId, depthLeft = Infinity } = above.data.parent ?? {};

  if (link?.runId !== above.runId || link.callId !== started.data.callId || link.rootRunId !== rootRunId)
    yield violation(
      11,
      accepted,
      `The run doesn't name call ${started.data.callId} of run ${above.runId} as its parent.`,
    );
  if (link && (link.depthLeft < 0 || link.depthLeft >= depthLeft))
    yield violation(11, accepted, "The run may delegate deeper than its parent allows.");
  if (differ(accepted.data.fork, above.data.fork))
    yield violation(4, accepted, "The run is not part of the same fork as its parent.");
  if (differ(agent, started.data.agent))
    yield violation(11, accepted, "The run has another agent than its parent started.");
  if (differ(budget, started.data.budget))
    yield violation(8, accepted, "The run has another budget than its parent reserved.");
  if (deadline > (above.data.deadline ?? Infinity))
    yield violation(8, accepted, "The run's deadline is later than its parent's.");
}

function* checkEnd(parent: History, started: RunEvent<"child.started">, child: History): Iterable<Violation> {
  const { runId } = started.data;
  const [reported, again] = eventsOf(parent, "child.finished").filter(({ data }) => data.runId === runId);
  const result = eventsOf(child, "run.finished")[0]?.data.result;
  if (again) yield violation(11, again, `The end of child ${runId} is reported twice.`);
  if (reported && (reported.data.outcome !== result?.outcome || differ(reported.data.usage, result.usage)))
    yield violation(11, reported, `Child ${runId} did not end as reported.`);

  const [end] = eventsOf(parent, "run.finished");
  if (!end) return;
  if (!reported) yield violation(11, end, `The run ends without the result of its child ${runId}.`);
  const resolved = new Set(eventsOf(child, "effect.resolved").map(({ data }) => data.callId));
  for (const { data } of eventsOf(child, "tool.finished")) {
    const isListed = end.data.result.unresolved.some(
      (item) => item.runId === runId && item.callId === data.callId,
    );
    if (data.status === "unknown" && !resolved.has(data.callId) && !isListed)
      yield violation(
        10,
        end,
        `The result leaves out the unknown effect of call ${data.callId} in child ${runId}.`,
      );
  }
}

/** Two calls under one key would pass for one effect. */
function* checkKeys(histories: readonly History[]): Iterable<Violation> {
  const owners = new Map<string, string>();
  for (const started of histories.flatMap((history) => eventsOf(ownEvents(history), "tool.started"))) {
    const { callId, idempotencyKey } = started.data;
    if (idempotencyKey === undefined) continue;
    const name = `call ${callId} of run ${started.workspaceId}/${started.runId}`;
    const owner = owners.get(idempotencyKey) ?? name;
    if (owner !== name) yield violation(4, started, `Call ${callId} has the idempotency key of ${owner}.`);
    owners.set(idempotencyKey, owner);
  }
}
