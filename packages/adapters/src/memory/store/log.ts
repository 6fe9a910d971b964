import type { AgentRef, Artifact, StoredEvent } from "#contracts";
import { type Append, type CommitResult, type Log, type Memory, nameOf, type Snapshot } from "#runtime";
import { endsOf } from "../../store/appends.ts";
import { firstOfferAt } from "../../store/overdue.ts";
import { throughJson } from "./json.ts";
import { matches, type Runs } from "./runs.ts";
import { memorySweep } from "./sweep.ts";
import { memoryTickets } from "./tickets.ts";

/** The other parts of the store that a commit touches. */
type Neighbours = {
  isRetired(agent: AgentRef): boolean;
  keepArtifact(workspaceId: string, artifact: Artifact): void;
  keepMemory(memory: Memory): void;
  keepNotices(append: Append): void;
};

const parseEvent = (json: string) => JSON.parse(json) as StoredEvent;

export function memoryLog(runs: Runs, neighbours: Neighbours): Log {
  const { apply: applyToTickets, mustWait, ...tickets } = memoryTickets();

  function refusalOf(append: Append): CommitResult | undefined {
    const { seq } = endsOf(append).first;
    if (seq !== (runs.get(nameOf(append))?.row.seq ?? 0) + 1) return "conflict";
    return seq === 1 && neighbours.isRetired(append.head.agent) ? "retired" : undefined;
  }

  function store(append: Append, encoded: string[]) {
    const { workspaceId, runId, head } = append;
    const { first, last } = endsOf(append);
    const before = runs.get(nameOf(append));
    const events = before?.events ?? [];
    for (const json of encoded) events.push(json);
    const createdAt = before?.row.createdAt ?? first.at;
    runs.set(nameOf(append), {
      row: { workspaceId, runId, ...throughJson(head), seq: last.seq, createdAt, updatedAt: last.at },
      events,
      snapshots: before?.snapshots ?? new Map(),
      offerAt: firstOfferAt(head, last.at),
      offers: 0,
      failures: 0,
    });
    for (const event of append.events) applyToTickets(event);
    neighbours.keepNotices(append);
  }

  return {
    ...tickets,
    ...memorySweep(runs),

    async commit({ appends, artifacts, memories, noWait }) {
      const refusal = appends.map(refusalOf).find(Boolean);
      if (refusal) return refusal;
      if (noWait && mustWait(appends)) return "busy";
      // Encoding can throw, so all of it comes before the first change.
      const encoded = appends.map((append) => ({
        append,
        json: append.events.map((event) => JSON.stringify(event)),
      }));
      for (const { append, json } of encoded) store(append, json);
      const [owner] = appends;
      if (owner) for (const artifact of artifacts) neighbours.keepArtifact(owner.workspaceId, artifact);
      for (const memory of memories) neighbours.keepMemory(memory);
      return "committed";
    },

    async read(key, { after = 0, limit = Infinity } = {}) {
      return (runs.get(nameOf(key))?.events ?? []).slice(after, after + limit).map(parseEvent);
    },

    async resume(key, reducerVersion) {
      const run = runs.get(nameOf(key));
      const saved = run?.snapshots.get(reducerVersion);
      const events = (run?.events ?? []).slice(saved?.seq).map(parseEvent);
      return saved ? { snapshot: JSON.parse(saved.json) as Snapshot, events } : { events };
    },

    async saveSnapshot(key, snapshot) {
      const run = runs.get(nameOf(key));
      const { reducerVersion, seq } = snapshot;
      if (!run || seq > run.row.seq || seq <= (run.snapshots.get(reducerVersion)?.seq ?? 0)) return;
      run.snapshots.set(reducerVersion, { seq, json: JSON.stringify(snapshot) });
    },

    async endsOf(keys) {
      return keys.map((key) => {
        const row = runs.get(nameOf(key))?.row;
        return row && { seq: row.seq, finished: row.status === "finished" };
      });
    },

    async row(key) {
      const run = runs.get(nameOf(key));
      return run && throughJson(run.row);
    },

    async list(filter) {
      const all = [...runs.values()].filter(({ row }) => row.workspaceId === filter.workspaceId);
      if (!filter.oldestFirst) all.reverse();
      const start = all.findIndex(({ row }) => row.runId === filter.after) + 1;
      if (filter.after !== undefined && start === 0) return [];
      const found = all.filter((run, index) => index >= start && matches(run, filter));
      return throughJson(found.slice(0, filter.limit).map(({ row }) => row));
    },
  };
}
