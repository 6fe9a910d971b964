import { type Clock, type Grant, nameOf, type PermitRequest, type Permits, type Place } from "#runtime";
import {
  admit,
  admitInOrder,
  behindOthers,
  type Candidate,
  candidateOf,
  type Load,
  MAX_GRANTS,
  MINUTE_MS,
  mayOvertake,
  SILENT_MS,
  UNHEARD_MS,
} from "../../store/limits.ts";
import { afterReport, isDown, type Outage } from "../../store/outage.ts";
import type { Runs } from "./runs.ts";

/** It has a `place` only if it was granted from the queue. */
type Permit = PermitRequest & { at: number; released: boolean };
type Queued = PermitRequest & Candidate & { place: Place; turn: number };

const grantOf = (id: string, { workspaceId, runId, seq }: Place): Grant => ({ id, workspaceId, runId, seq });

export function memoryPermits(
  clock: Clock,
  runs: Runs,
  beatOf: (worker: string) => number | undefined,
): Permits {
  const permits = new Map<string, Permit>();
  /** By model, each in the order in which it is served. */
  const queues = new Map<string, Queued[]>();
  const outages = new Map<string, Outage | undefined>();

  function standingOf(id: string, place: Place) {
    const row = runs.get(nameOf(place))?.row;
    return row && row.seq < place.seq && row.status !== "finished" ? "coming" : row?.permits?.[id];
  }

  function loadOf(model: string): Load {
    const now = clock.now();
    const load = { now, open: 0, requests: 0, tokens: 0, oldestAgeMs: 0, outage: outages.get(model) };
    for (const { id, at, place, ...permit } of permits.values()) {
      if (permit.model !== model) continue;
      const isOver = permit.released || (place ? !standingOf(id, place) : now - at >= permit.timeoutMs);
      if (!isOver && (place || now - Math.max(at, beatOf(permit.worker) ?? 0) < SILENT_MS)) load.open++;
      if (now - at < MINUTE_MS) {
        load.requests++;
        load.tokens += permit.tokens;
        load.oldestAgeMs = Math.max(load.oldestAgeMs, now - at);
      } else if (isOver) {
        permits.delete(id);
      }
    }
    return load;
  }

  function enqueue(request: PermitRequest, place: Place): void {
    const queue = queues.get(request.model) ?? [];
    const last = queue.findLast((other) => other.place.workspaceId === place.workspaceId) ?? queue[0];
    const turn = (last?.turn ?? 0) + 1;
    const queued = { ...request, ...candidateOf(request, clock.now()), place, turn };
    queues.set(
      request.model,
      queue.toSpliced(queue.findLastIndex((other) => other.turn <= turn) + 1, 0, queued),
    );
  }

  function advance(model: string): Grant[] {
    const queue = queues.get(model)?.filter(({ id, place }) => standingOf(id, place));
    if (!queue) return [];
    const before = loadOf(model);
    const goesFirst = ({ patientUntil }: Queued) =>
      Number(isDown(before.outage) && patientUntil <= before.now);
    const inOrder = queue.toSorted((a, b) => goesFirst(b) - goesFirst(a));
    const { admitted, load } = admitInOrder(inOrder.slice(0, MAX_GRANTS), before);
    outages.set(model, load.outage);
    for (const queued of admitted) permits.set(queued.id, { ...queued, at: load.now, released: false });
    const rest = queue.filter(({ id }) => !permits.has(id));
    if (rest.length > 0) queues.set(model, rest);
    else queues.delete(model);
    return admitted.map(({ id, place }) => grantOf(id, place));
  }

  return {
    async acquire(request) {
      const { id, model, place } = request;
      const load = loadOf(model);
      const isTroubled = load.outage !== undefined;
      if (permits.has(id)) return { granted: true, isTroubled };
      const isBehind = queues.has(model) && !mayOvertake(request, load.outage);
      const answer = isBehind ? behindOthers(load.outage) : admit(candidateOf(request, load.now), load);
      if ("granted" in answer) {
        if (place) enqueue(request, place);
        return { ...answer, isTroubled };
      }
      outages.set(model, answer.outage);
      permits.set(id, { ...request, place: undefined, at: load.now, released: false });
      return { granted: true, isTroubled };
    },

    async release(id, tokensUsed) {
      const permit = permits.get(id);
      if (!permit || permit.released) return [];
      if (tokensUsed === undefined) permits.delete(id);
      else permits.set(id, { ...permit, tokens: tokensUsed, released: true });
      return advance(permit.model);
    },

    async report(model, rebuff) {
      outages.set(model, afterReport(outages.get(model), rebuff, clock.now()));
      return advance(model);
    },

    async sweep() {
      const unheard = [...permits.values()].flatMap(({ id, place, at }) =>
        place && standingOf(id, place) === "queued" && clock.now() - at >= UNHEARD_MS
          ? grantOf(id, place)
          : [],
      );
      return [...unheard, ...[...queues.keys()].flatMap(advance)];
    },
  };
}
