import type { Artifact, NewEvent, RunKey } from "#contracts";
import type { RunState } from "#state";
import type { Memory } from "../ports/index.ts";

/** What follows from a state. All of it commits at once, or the decision is made again on the newer state. */
export type Decision = {
  events: NewEvent[];
  artifacts?: Artifact[];
  memories?: Memory[];
  /** Events for another run: one that was loaded, or the key of one that begins with them. */
  other?: { run: RunState | RunKey; events: NewEvent[] };
  /** Runs once, after the events that claim it are committed. */
  perform?: ClaimedWork;
  /** Gives back what deciding took, when the events are not committed. */
  undo?(): Promise<void>;
  /** The work stays due, and is offered again after this long. */
  retryInMs?: number;
};

export type Decide = (run: RunState) => Decision | Promise<Decision>;

/** The I/O that a decision claims: a tool's attempt, or a model request. */
export type ClaimedWork = {
  /** It changes nothing and settles once, so it may begin before its claim, and be discarded. */
  isHarmless?: boolean;
  /** Asked as the run moves on. Once it is false, the signal fires. */
  isWanted(run: RunState): boolean;
  /** `settle` records the result. It outlasts conflicts and outages, so the work is never done again for them. */
  run(stage: { signal: AbortSignal; settle: (decide: Decide) => Promise<void> }): Promise<void>;
  /** Ends the claim when `run` has thrown. Otherwise nobody could take the work until its timeout. */
  abandon(error: unknown): Decide;
};

export const NOTHING: Decision = { events: [] };
