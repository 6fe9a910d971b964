import { preview, type RunState } from "#state";
import type { Clock } from "../ports/index.ts";
import type { ClaimedWork, Decide, Decision } from "./decision.ts";

export const HEAD_START_MS = 10;

/**
 * Begins harmless work before its claim. If it ends at once, the claim and the result share one commit. Else the
 * claim is committed while it goes on, as if it had come first. A claim that loses its place discards the work.
 */
export async function withHeadStart(
  clock: Clock,
  run: RunState,
  { events, ...claim }: Decision,
  work: ClaimedWork,
): Promise<Decision> {
  const controller = new AbortController();
  const result = deferred<Decide>();
  const recorded = deferred<void>();
  const running = work.run({
    signal: controller.signal,
    settle: (decide) => (result.resolve(decide), recorded.promise),
  });
  running.catch((error: unknown) => result.resolve(work.abandon(error)));
  async function undo(): Promise<void> {
    controller.abort();
    recorded.resolve();
    await claim.undo?.();
  }

  const timeUp = deferred<undefined>();
  const cancel = clock.after(HEAD_START_MS, () => timeUp.resolve(undefined));
  const decide = await Promise.race([result.promise, timeUp.promise]).finally(cancel);
  const conclude = async () => decide?.(preview(run, events, clock.now()));
  const outcome = await conclude().catch((error: unknown) => undo().then(() => Promise.reject(error)));

  const perform: ClaimedWork = {
    ...work,
    async run({ signal, settle }) {
      signal.addEventListener("abort", () => controller.abort());
      const late = outcome ? undefined : await result.promise;
      await (late && settle(late))?.finally(recorded.resolve);
      recorded.resolve();
      await running;
    },
  };
  return { events: [...events, ...(outcome?.events ?? [])], artifacts: outcome?.artifacts, perform, undo };
}

function deferred<Value>() {
  let resolve: (value: Value) => void = () => {};
  const promise = new Promise<Value>((settle) => (resolve = settle));
  return { promise, resolve };
}
