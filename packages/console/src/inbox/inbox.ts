import { SuretyError } from "#base";
import type { Client } from "#client";
import { type Ask, openAsks, standingOf } from "../asks/ask.ts";
import { History } from "../history.ts";
import { runsInNeed } from "./needs.ts";

export type Item = { ask: Ask; history: History };

/** The cards on the page. New ones go to the end, and none leaves until the person clears it. */
export class Inbox {
  readonly #client: Client;
  readonly #items = new Map<string, Item>();
  readonly #histories = new Map<string, History>();
  /** Whether more runs wait than were wanted. */
  hasMore = false;

  constructor(client: Client) {
    this.#client = client;
  }

  get items(): Item[] {
    return [...this.#items.values()];
  }

  get answered(): Item[] {
    return this.items.filter(({ ask, history }) => standingOf(ask, history));
  }

  clearAnswered(): void {
    for (const { ask } of this.answered) this.#items.delete(ask.id);
  }

  async refresh(wanted: number): Promise<this> {
    const { runs, more } = await runsInNeed(this.#client, wanted);
    const lastSeqs = new Map(runs.map(({ runId, seq }) => [runId, seq]));
    // A run that has left the list has an answer to show.
    for (const { ask, history } of this.items) {
      if (!lastSeqs.has(ask.runId) && !standingOf(ask, history)) lastSeqs.set(ask.runId, Infinity);
    }
    const found = await Promise.all([...lastSeqs].map(([runId, seq]) => this.#openIn(runId, seq)));
    for (const item of found.flat().sort((a, b) => a.ask.at - b.ask.at)) this.#items.set(item.ask.id, item);
    this.hasMore = more;
    return this;
  }

  /** Only what is new in the run's log is fetched. */
  async #openIn(runId: string, lastSeq: number): Promise<Item[]> {
    const history = this.#histories.get(runId) ?? new History();
    this.#histories.set(runId, history);
    if (history.events.length < lastSeq) await history.catchUp(this.#client, runId).catch(unlessPurged);
    return openAsks(history).map((ask) => ({ ask, history }));
  }
}

function unlessPurged(error: unknown): void {
  if (!(error instanceof SuretyError && error.code === "unknown_run")) throw error;
}
