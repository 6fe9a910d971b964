import type { Clock, PermitRequest, Permits, Worker, Workers } from "#runtime";
import { admit, GAP_MS, type Load, MINUTE_MS, SILENT_MS } from "../../store/limits.ts";

type Beat = Worker & { at: number; steadySince: number };
type Permit = PermitRequest & { at: number; released: boolean };

export function memoryWorkers(clock: Clock): { workers: Workers; permits: Permits } {
  const beats = new Map<string, Beat>();

  const workers: Workers = {
    async beat({ id, mailboxes }) {
      const at = clock.now();
      const last = beats.get(id);
      const steadySince = last && at - last.at < GAP_MS ? last.steadySince : at;
      beats.set(id, { id, mailboxes: [...mailboxes], at, steadySince });
    },

    /** The scheduler shares this store's event loop, so it is blocked too, and then judges nobody. */
    keepAlive: () => ({ stop: async () => {} }),

    async alive(withinMs) {
      const now = clock.now();
      return [...beats.values()]
        .filter(({ at }) => now - at <= withinMs)
        .map(({ id, mailboxes, at, steadySince }) => ({
          id,
          mailboxes: [...mailboxes],
          steadyMs: now - at < GAP_MS ? now - steadySince : 0,
        }));
    },

    async leave(id) {
      beats.delete(id);
    },
  };
  return { workers, permits: memoryPermits(clock, beats) };
}

function memoryPermits(clock: Clock, beats: ReadonlyMap<string, Beat>): Permits {
  const permits = new Map<string, Permit>();

  function loadOf(model: string, now: number): Load {
    const load = { open: 0, requests: 0, tokens: 0, oldestAgeMs: 0 };
    for (const permit of permits.values()) {
      if (permit.model !== model) continue;
      const ageMs = now - permit.at;
      const isOver = permit.released || ageMs >= permit.timeoutMs;
      const heardAt = Math.max(permit.at, beats.get(permit.worker)?.at ?? 0);
      if (!isOver && now - heardAt < SILENT_MS) load.open++;
      if (ageMs < MINUTE_MS) {
        load.requests++;
        load.tokens += permit.tokens;
        load.oldestAgeMs = Math.max(load.oldestAgeMs, ageMs);
      } else if (isOver) {
        permits.delete(permit.id);
      }
    }
    return load;
  }

  return {
    async acquire(request) {
      if (permits.has(request.id)) return { granted: true };
      const answer = admit(request, loadOf(request.model, clock.now()));
      if (answer.granted) permits.set(request.id, { ...request, at: clock.now(), released: false });
      return answer;
    },

    async release(id, tokensUsed) {
      const permit = permits.get(id);
      if (!permit || permit.released) return;
      if (tokensUsed === undefined) permits.delete(id);
      else permits.set(id, { ...permit, tokens: tokensUsed, released: true });
    },
  };
}
