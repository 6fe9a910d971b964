import { SuretyError } from "#base";
import type {
  Artifact,
  ArtifactRef,
  Labels,
  Lock,
  Outcome,
  RunKey,
  RunStatus,
  StoredEvent,
} from "#contracts";
import type { Head, Notice } from "#state";
import type { Memory } from "./memories.ts";

/** The store could not be reached. A commit that fails so may or may not have happened. */
export class UnavailableError extends SuretyError {
  override name = "UnavailableError";

  /** The cause without a host or a query, for callers and probes. */
  readonly summary: string;

  constructor(message: string, options: ErrorOptions & { summary?: string } = {}) {
    super("unavailable", message, options);
    this.summary = options.summary ?? "The database is out of reach";
  }
}

export function silentStore(): UnavailableError {
  const summary = "The database doesn't answer";
  return new UnavailableError(`${summary}. Check that it is not frozen or cut off.`, { summary });
}

/** One run's next events. The first one's `seq` is what the writer expects to be free. */
export type Append = RunKey & { events: StoredEvent[]; head: Head; notices?: Notice[] };

/** All of it is stored, or none. Artifacts belong to the first append's run. */
export type Commit = {
  appends: Append[];
  artifacts: Artifact[];
  memories: Memory[];
  /** It is refused as `busy` if a lock that it requests would have to wait. */
  noWait?: boolean;
};

/** A new run is refused when its id was `purged`, or when its agent's version is `retired`. */
export type CommitResult = "committed" | "conflict" | "purged" | "retired" | "busy";

export type Snapshot = { reducerVersion: number; seq: number; state: unknown };

export type LogEnd = { seq: number; finished: boolean };

export type RunRow = RunKey &
  Head & {
    seq: number;
    /** The times of its first and last events. */
    createdAt: number;
    updatedAt: number;
    /** The error for which the sweep no longer offers it. */
    setAside?: string;
  };

export type RunFilter = {
  workspaceId: string;
  status?: RunStatus;
  agentId?: string;
  userId?: string;
  conversationId?: string;
  rootRunId?: string;
  outcome?: Outcome;
  /** The run has each of these. */
  labels?: Labels;
  /** It has none of these labels. */
  without?: Labels;
  /** Each word of it starts a word of the run's request, ids or labels, in any case. */
  text?: string;
  /** The run was accepted at `fromMs` or later, and before `toMs`. */
  fromMs?: number;
  toMs?: number;
  /** Only runs that wait for a person, or only runs with an unknown effect. */
  needs?: "answer" | "resolution";
  /** Whether the run only waits for a time or a signal. */
  sleeping?: boolean;
  /** Continues after this run. */
  after?: string;
  oldestFirst?: boolean;
  limit: number;
};

/** A run's place in the queue for a resource. The store derives it from the run's lock events. */
export type Ticket = RunKey & Lock & { held: boolean };

/** Every method rejects with UnavailableError when the store is out of reach. */
export interface Log {
  commit(commit: Commit): Promise<CommitResult>;
  read(run: RunKey, range?: { after?: number; limit?: number }): Promise<StoredEvent[]>;
  /** The newest snapshot by that reducer, if any, and every event after it. */
  resume(run: RunKey, reducerVersion: number): Promise<{ snapshot?: Snapshot; events: StoredEvent[] }>;
  saveSnapshot(run: RunKey, snapshot: Snapshot): Promise<void>;

  /** How far each of any number of runs has got, in one query. Undefined for one that doesn't exist. */
  endsOf(runs: readonly RunKey[]): Promise<(LogEnd | undefined)[]>;
  row(run: RunKey): Promise<RunRow | undefined>;
  /** In the order in which the runs were accepted: newest first, unless the filter says otherwise. */
  list(filter: RunFilter): Promise<RunRow[]>;

  /**
   * Tickets that are not released, oldest first. A ticket never appears ahead of one that a reader has
   * already seen, so "nothing ahead of mine conflicts" stays true once it is.
   */
  queue(workspaceId: string, resource: string): Promise<Ticket[]>;
  /** The scopes of the `folder` locks that other runs have held at any time since this run acquired its own. */
  scopesBeside(run: RunKey): Promise<{ scope: string[]; released: boolean }[]>;

  /**
   * Runs whose timer has come, and busy runs that have stood still for 2 s. One caller gets each. It is
   * offered again while nothing is appended: after 2 s, doubling to 30 s, or at its timer if that is sooner.
   * Workspaces take turns, so that one's backlog can't fill `limit`.
   */
  claimOverdue(now: number, limit: number): Promise<RunKey[]>;
  /** Runs with an attempt held by any worker but these. */
  heldByOthersThan(workers: string[]): Promise<(RunKey & { workers: string[] })[]>;
  /** Counts a handler's failure, and returns how many there were since the run's last append. */
  recordFailure(run: RunKey): Promise<number>;
  /** Keeps the run from `claimOverdue` and `heldByOthersThan` until its next append. */
  setAside(run: RunKey, error: string): Promise<void>;
}

export interface Artifacts {
  /** Stores an upload, which no run names yet. */
  put(workspaceId: string, artifact: Artifact): Promise<void>;
  get(workspaceId: string, sha256: string): Promise<Artifact | undefined>;
  /** For content that may be large: `read` fetches it piece by piece, as the pieces are taken. */
  open(
    workspaceId: string,
    sha256: string,
  ): Promise<{ ref: ArtifactRef; read(fromByte?: number): AsyncIterable<Uint8Array> } | undefined>;
  /** Its length in bytes, without reading it. */
  size(workspaceId: string, sha256: string): Promise<number | undefined>;
}
