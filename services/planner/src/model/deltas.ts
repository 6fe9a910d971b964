import type { ModelDelta } from "#contracts";
import { deltaTopic } from "#runtime";
import type { Job } from "../job.ts";

/** Text is gathered for this long, so that a fast model doesn't cost a message a token. */
const GATHER_MS = 25;

/** Passes a reply's text on to whoever follows the run, while the model is still writing it. */
export function streamDeltas({ runtime: { bus, clock }, run, task }: Job, request: number) {
  let text = "";
  let cancelFlush: (() => void) | undefined;
  const send = (delta: Pick<ModelDelta, "text" | "reset">) =>
    bus.signal(deltaTopic(run), { taskId: task.id, request, ...delta } satisfies ModelDelta);

  function flush(): void {
    cancelFlush?.();
    cancelFlush = undefined;
    if (text) send({ text });
    text = "";
  }

  // What the failed attempt wrote is void.
  if (task.failure || task.onFallback || task.corrections > 0) send({ text: "", reset: true });
  return {
    flush,
    add(delta: string): void {
      text += delta;
      cancelFlush ??= clock.after(GATHER_MS, flush);
    },
  };
}
