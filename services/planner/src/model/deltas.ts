import { catchUpTopic, type DeltaSignal, deltaTopic } from "#runtime";
import type { Job } from "../job.ts";

/** Text is gathered for this long, so that a fast model doesn't cost a message a token. */
const GATHER_MS = 25;

/** Passes a reply's text on to whoever follows the run, while the model is still writing it. */
export function streamDeltas({ runtime: { bus, clock }, run, task }: Job, request: number) {
  let sent = "";
  let gathered = "";
  let someoneIsBehind = false;
  let cancelFlush: (() => void) | undefined;
  let stopListening: (() => void) | undefined;
  const send = (delta: Omit<DeltaSignal, "taskId" | "request">) =>
    bus.signal(deltaTopic(run), { taskId: task.id, request, ...delta } satisfies DeltaSignal);

  function flush(): void {
    if (gathered) send({ text: gathered, offset: sent.length });
    sent += gathered;
    gathered = "";
    if (someoneIsBehind) send({ text: "", soFar: sent });
    someoneIsBehind = false;
  }

  function flushSoon(): void {
    cancelFlush ??= clock.after(GATHER_MS, () => {
      cancelFlush = undefined;
      // Until now there was nothing to miss, so a short reply costs no subscription.
      stopListening ??= bus.listen(catchUpTopic(run), () => {
        someoneIsBehind = true;
        flushSoon();
      });
      flush();
    });
  }

  // What the failed attempt wrote is void.
  if (task.failure || task.onFallback || task.corrections > 0) send({ text: "", reset: true });
  let ended = false;
  return {
    add(delta: string): void {
      if (ended) return;
      gathered += delta;
      flushSoon();
    },
    end(): void {
      ended = true;
      cancelFlush?.();
      stopListening?.();
      flush();
    },
  };
}
