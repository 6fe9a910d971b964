import type { DeltaMessage, ModelDelta, StoredEvent } from "#contracts";
import { catchUpTopic, type RunRow, type Runtime } from "#runtime";
import { current } from "../current.ts";
import { Deltas } from "./deltas.ts";
import { POLL_MS, type Watch } from "./watches.ts";

export type Message = StoredEvent | DeltaMessage;

const PAGE = 100;
/** How long to wait for missed text before asking again. */
const CATCH_UP_MS = 500;

const asMessage = (data: ModelDelta): DeltaMessage => ({ type: "model.delta", data });

/** What a watch has heard of its run. Make it before the first read. */
export class Follower {
  readonly #runtime: Runtime;
  readonly #watch: Watch;
  readonly #deltas = new Deltas();
  /** The log may have events that were not read yet. */
  #behind = true;
  #askedAt = -Infinity;

  constructor(runtime: Runtime, watch: Watch) {
    this.#runtime = runtime;
    this.#watch = watch;
    let newestRequest = 0;
    watch.onMove(() => {
      this.#behind = true;
      watch.alarm.ring();
    });
    watch.onDelta((delta) => {
      // A request's first text can overtake the signal of the events that led to it.
      this.#behind ||= delta.request > newestRequest;
      newestRequest = Math.max(newestRequest, delta.request);
      if (this.#deltas.add(delta) === "missed") this.#askForMissedText();
      watch.alarm.ring();
    });
  }

  /** The last batch ended where the log did, and not within a commit. */
  isAtEnd = false;

  #askForMissedText(): void {
    const { bus, clock } = this.#runtime;
    if (clock.now() - this.#askedAt < CATCH_UP_MS) return;
    this.#askedAt = clock.now();
    bus.signal(catchUpTopic(this.#watch.run), null);
  }

  /**
   * The run's messages after that event, until its end. Events come from the log by `seq` and a signal only
   * says when to look, so none is missed or repeated. Nothing is read until the last batch is taken, so a
   * slow reader costs one page. An empty batch comes at least once a poll.
   */
  async *batches(row: Pick<RunRow, "status">, after: number): AsyncGenerator<Message[], void> {
    const { store } = this.#runtime;
    const watch = this.#watch;
    let ended = row.status === "finished";
    watch.onPoll((end) => {
      this.#behind ||= (end?.seq ?? 0) > after;
      // A run that was purged will never say that it has ended.
      if (end) watch.alarm.ring();
      else watch.close();
    });
    if (!ended) this.#askForMissedText();
    while (!watch.closed) {
      const batch: Message[] = [];
      let more = false;
      if (this.#behind) {
        this.#behind = false;
        const events = await store.log.read(watch.run, { after, limit: PAGE });
        for (const event of events) batch.push(...this.#deltas.before(event).map(asMessage), current(event));
        after = events.at(-1)?.seq ?? after;
        ended ||= events.some(({ type }) => type === "run.finished");
        more = events.length === PAGE;
        this.#behind ||= more;
      }
      // While an event is unread, held text may belong after it.
      if (!this.#behind && !ended) batch.push(...this.#deltas.all().map(asMessage));
      this.isAtEnd = !more;
      yield batch;
      if (ended && !more) return;
      if (!this.#behind) await watch.alarm.sleep(2 * POLL_MS);
    }
  }
}
