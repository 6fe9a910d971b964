import type { RunState } from "#state";
import { nameOf } from "../ports/index.ts";
import type { Environment } from "./environment.ts";
import { type EndSignal, endTopic, MOVED_TOPIC } from "./signals.ts";

/** Too short for a reader to notice, and long enough that several commits share one message. */
const GATHER_MS = 20;
/** A name has at most 257 characters, so a signal stays far from NATS's payload limit. */
const MAX_NAMES = 1_000;

/** Tells followers which runs have moved, and those who wait for a run that it has ended. */
export function progressSignals({ bus, clock }: Environment): (run: RunState) => void {
  const moved = new Set<string>();

  function flush(): void {
    if (moved.size > 0) bus.signal(MOVED_TOPIC, [...moved]);
    moved.clear();
  }

  return (run) => {
    if (moved.size === 0) clock.after(GATHER_MS, flush);
    if (moved.add(nameOf(run)).size === MAX_NAMES) flush();
    if (run.result) bus.signal(endTopic(run), { seq: run.seq } satisfies EndSignal);
  };
}
