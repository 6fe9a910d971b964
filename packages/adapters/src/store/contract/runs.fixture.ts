import { createHash } from "node:crypto";
import type { Artifact, PublishedAgent, RunKey, StoredEvent } from "#contracts";
import type { Append, Commit, Memory, Store } from "#runtime";
import type { Head } from "#state";

/** A new empty store, and a way to make its clock run ahead. */
export type Subject = { store: Store; pass: (ms: number) => Promise<void> };
export type OpenSubject = () => Promise<Subject>;

export const START = 1_700_000_000_000;
export const AWKWARD = 'NUL \0, half a pair \ud83d, "quotes", {braces}, \\ and 漢字 🎉';

export type Draft = { type: string; data?: unknown; at?: number };
export const note = (data: unknown = {}): Draft => ({ type: "noted", data });
export const finished: Draft = { type: "run.finished" };
export const requested = (id: string, scope?: string[]): Draft => ({
  type: "lock.requested",
  data: { id, resource: id, scope },
});
export const acquired = (id: string): Draft => ({ type: "lock.acquired", data: { id } });
export const released = (id: string): Draft => ({ type: "lock.released", data: { id } });

export function headOf(runId: string, changes: Partial<Head> = {}): Head {
  return {
    agent: { id: "helper", version: "1" },
    userId: "ann",
    rootRunId: runId,
    title: "Fix it",
    status: "running",
    busy: false,
    workers: [],
    asks: 0,
    unknownTools: [],
    ...changes,
  };
}

export type Script = ReturnType<typeof script>;

/** One run as a writer sees it. It remembers the last event that it committed, and the head that it gave. */
export function script(
  store: Store,
  runId: string,
  { workspaceId = "acme", ...fixed }: Partial<Head & RunKey> = {},
) {
  const key = { workspaceId, runId };
  const written: StoredEvent[] = [];

  function next(drafts: Draft[] = [note()], head: Partial<Head> = {}): Append {
    const events = drafts.map(({ type, data = {}, at = START }, index) => {
      const seq = written.length + index + 1;
      const causedBy = seq === 1 ? null : `${runId}-${seq - 1}`;
      return { id: `${runId}-${seq}`, ...key, seq, version: 1, at, causedBy, type, data };
    });
    const status = drafts.some(({ type }) => type === "run.finished") ? "finished" : "running";
    return { ...key, events, head: headOf(runId, { status, ...fixed, ...head }) };
  }

  async function add(drafts?: Draft[], head?: Partial<Head>, rest?: Partial<Commit>) {
    const append = next(drafts, head);
    const result = await store.log.commit({ ...commitOf(append), ...rest });
    if (result === "committed") written.push(...append.events);
    return result;
  }
  return { key, written, next, add };
}

export const commitOf = (...appends: Append[]): Commit => ({ appends, artifacts: [], memories: [] });
export const runIds = (runs: RunKey[]) => runs.map(({ runId }) => runId);

export function artifactOf(text: string | Uint8Array): Artifact {
  const content = typeof text === "string" ? new TextEncoder().encode(text) : text;
  const sha256 = createHash("sha256").update(content).digest("hex");
  return { ref: { sha256, mediaType: "text/plain", bytes: content.length }, content };
}

export function memoryOf(id: string, text: string, changes: Partial<Memory> = {}): Memory {
  return { workspaceId: "acme", userId: "ann", id, text, runId: "r", callId: "c1", at: START, ...changes };
}

export function agentOf(version: string, instructions = "Help."): PublishedAgent {
  const definition = { id: "helper", model: "main", instructions };
  return { id: "helper", version, definition, pins: { models: { main_model: "m-1" }, tools: {} } };
}
