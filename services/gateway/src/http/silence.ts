import { type Clock, silentStore } from "#runtime";

const ASK_EVERY_MS = 250;

/**
 * A store that is frozen gives no error until its queries time out. The returned function waits for an answer, or
 * rejects as soon as the store is found silent. What the request had begun may still be committed.
 */
export function unlessSilent(clock: Clock, isSilent?: () => Promise<boolean>) {
  const waiting = new Set<(error: Error) => void>();
  let isWatching = false;

  async function look(): Promise<void> {
    if (waiting.size > 0 && (await isSilent?.())) {
      for (const reject of waiting) reject(silentStore());
      waiting.clear();
    }
    isWatching = false;
    watch();
  }

  function watch(): void {
    if (!isSilent || isWatching || waiting.size === 0) return;
    isWatching = true;
    clock.after(ASK_EVERY_MS, () => void look());
  }

  return (answer: Promise<Response>) =>
    new Promise<Response>((resolve, reject) => {
      waiting.add(reject);
      watch();
      answer
        .then((response) => (waiting.has(reject) ? resolve(response) : response.body?.cancel()))
        .catch(reject)
        .finally(() => waiting.delete(reject));
    });
}
