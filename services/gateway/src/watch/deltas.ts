import { isRecord } from "#base";
import type { ModelDelta, StoredEvent } from "#contracts";
import type { DeltaSignal } from "#runtime";

/** Text that a slow reader hasn't taken. Past this the rest of the reply is dropped: its event has it whole. */
const MAX_HELD_CHARS = 256 * 1024;
/** What a delta counts for besides its text, so that empty ones are bounded too. */
const OVERHEAD_CHARS = 16;

/** Holds a model's text for one reader, so that it goes out before the event that ends its request, or never. */
export class Deltas {
  #held: ModelDelta[] = [];
  #heldChars = 0;
  /** For each task, the last request of which no more text is wanted. */
  readonly #closed = new Map<string, number>();
  /** For each task, how much of which request's text was taken in. */
  readonly #heard = new Map<string, { request: number; chars: number }>();

  /** Text goes out from its start, and once. `missed` says that earlier text is needed first. */
  add({ offset, soFar, ...delta }: DeltaSignal): "missed" | undefined {
    const { taskId, request } = delta;
    if (request <= (this.#closed.get(taskId) ?? 0)) return undefined;
    const heard = this.#heard.get(taskId);
    const chars = heard?.request === request ? heard.chars : 0;
    const from = soFar === undefined ? (offset ?? chars) : 0;
    if (from > chars) return "missed";
    const text = (soFar ?? delta.text).slice(chars - from);
    this.#heard.set(taskId, { request, chars: chars + text.length });
    // A reader who has reconnected may still show the start.
    if (soFar && chars === 0) this.#hold({ taskId, request, text: "", reset: true });
    if (text || delta.reset) this.#hold({ ...delta, text });
    return undefined;
  }

  #hold(delta: ModelDelta): void {
    if (this.#heldChars > MAX_HELD_CHARS) {
      this.#closed.set(delta.taskId, delta.request);
      return;
    }
    this.#held.push(delta);
    this.#heldChars += delta.text.length + OVERHEAD_CHARS;
  }

  /** Those that must go out before this event. */
  before({ type, data }: StoredEvent): ModelDelta[] {
    if (!(type === "model.responded" || type === "model.failed") || !isRecord(data)) return [];
    const [taskId, request] = [String(data.taskId), Number(data.request)];
    this.#closed.set(taskId, Math.max(request, this.#closed.get(taskId) ?? 0));
    return this.#take((delta) => delta.taskId === taskId && delta.request <= request);
  }

  all(): ModelDelta[] {
    return this.#take(() => true);
  }

  #take(isDue: (delta: ModelDelta) => boolean): ModelDelta[] {
    const due = this.#held.filter(isDue);
    this.#held = this.#held.filter((delta) => !isDue(delta));
    for (const { text } of due) this.#heldChars -= text.length + OVERHEAD_CHARS;
    return due;
  }
}
