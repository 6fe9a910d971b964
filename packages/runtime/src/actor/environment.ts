import type { Logger } from "pino";
import type { AgentLoader, RunEvent } from "#contracts";
import type { RunState } from "#state";
import type { Bus, Clock, Store } from "../ports/index.ts";

/** All that a service gets from outside itself. */
export type Environment = {
  store: Store;
  bus: Bus;
  loader: AgentLoader;
  clock: Clock;
  /** A ULID. */
  newId: () => string;
  logger: Logger;
  /** How long to wait for a store that is out of reach. For ever, unless a caller is waiting for the answer. */
  maxOutageMs?: number;
  /** About how much memory the runs that it keeps at hand may take. */
  cacheBytes?: number;
  /** Told of each commit by this process, for telemetry. */
  onCommit?: (run: RunState, events: RunEvent[]) => void;
};
