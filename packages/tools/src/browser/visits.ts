import type { Browser, BrowserContext, Page } from "playwright-core";
import { SuretyError } from "#base";
import type { ToolContext } from "#contracts";

const MAX_RUNS = 16;

/** A run's own cookies and windows. `turn` ends when its last call does. */
type Visit = {
  context: Promise<BrowserContext>;
  turn: Promise<unknown>;
  calls: number;
  idle?: NodeJS.Timeout;
};

/** One Chromium, started for the first run that needs a page and closed after the last. */
export class Visits {
  readonly #visits = new Map<string, Visit>();
  readonly #launch: (dir: string) => Promise<Browser>;
  readonly #idleMs: number;
  #browser?: Promise<Browser>;

  constructor(launch: (dir: string) => Promise<Browser>, idleMs: number) {
    this.#launch = launch;
    this.#idleMs = idleMs;
  }

  /** Calls of one run take turns. They get its newest window, so a link that opens one is followed. */
  async use<Result>(
    { workspaceId, runId, signal, dir }: ToolContext,
    { create }: { create: boolean },
    act: (page: Page) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();
    const key = `${workspaceId}/${runId}`;
    const visit = this.#visits.get(key) ?? (create ? this.#begin(key, dir) : undefined);
    if (!visit) throw pageLost();
    // Closing is the one way to stop whatever the page is doing.
    const end = () => void this.#end(key, visit);
    signal.addEventListener("abort", end);
    clearTimeout(visit.idle);
    visit.calls++;
    const result = visit.turn.then(async () => {
      const context = await visit.context;
      const page = context.pages().at(-1) ?? (create ? await context.newPage() : undefined);
      if (!page) throw pageLost();
      return act(page);
    });
    visit.turn = result.catch(() => undefined);
    try {
      return await result;
    } finally {
      signal.removeEventListener("abort", end);
      if (--visit.calls === 0) visit.idle = setTimeout(end, this.#idleMs).unref();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#visits].map(([key, visit]) => this.#end(key, visit)));
  }

  #begin(key: string, dir: string): Visit {
    const spare = [...this.#visits].find(([, other]) => other.calls === 0);
    if (this.#visits.size >= MAX_RUNS) {
      if (!spare)
        throw new SuretyError("busy", `The browser is serving ${MAX_RUNS} runs; try again shortly.`);
      void this.#end(...spare);
    }
    this.#browser ??= this.#launch(dir);
    const context = this.#browser.then((browser) => browser.newContext({ acceptDownloads: false }));
    const visit: Visit = { context, turn: Promise.resolve(), calls: 0 };
    this.#visits.set(key, visit);
    const end = () => void this.#end(key, visit);
    context.then((opened) => {
      opened.on("close", end);
      opened.on("page", (page) => page.on("crash", end));
    }, end);
    return visit;
  }

  async #end(key: string, visit: Visit) {
    if (this.#visits.get(key) !== visit) return;
    this.#visits.delete(key);
    clearTimeout(visit.idle);
    const last = this.#visits.size === 0;
    const opening = last ? this.#browser : visit.context;
    if (last) this.#browser = undefined;
    // What fails to close has crashed or never started.
    await opening?.then((open) => open.close()).catch(() => undefined);
  }
}

function pageLost(): SuretyError {
  return new SuretyError(
    "no_page",
    "No page is open: none was opened, or it was closed when idle or lost with its executor. Nothing was done; use browser_open.",
  );
}
