import { scopesOverlap } from "#base";
import type { Lock, RunEvent, RunKey } from "#contracts";
import type { Commit, Message } from "#runtime";
import type { World } from "./world.ts";

type Ticket = RunKey & Lock & { held: boolean };

/** Sees the commits of all runs in order, so it can check what no single run's history shows. */
export class Witness {
  /** By run id, which the simulation keeps unique across workspaces. */
  readonly histories = new Map<string, RunEvent[]>();
  readonly unfinished = new Set<string>();
  readonly #world: World;
  readonly #listeners: ((event: RunEvent) => void)[] = [];
  #tickets: Ticket[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  onEvent(listener: (event: RunEvent) => void): void {
    this.#listeners.push(listener);
  }

  committed({ appends }: Commit, by: string): void {
    const stored: RunEvent[] = JSON.parse(JSON.stringify(appends.flatMap(({ events }) => events)));
    for (const event of stored) {
      const { runId, seq, type, data } = event;
      this.#world.trace?.(
        `${by} ${runId.replace(/^0+/, "")}#${seq} ${type} ${JSON.stringify(data).slice(0, 240)}`,
      );
      if (seq === 1) this.histories.set(runId, []);
      if (seq === 1) this.unfinished.add(runId);
      if (type === "run.finished") this.unfinished.delete(runId);
      this.histories.get(runId)?.push(event);
      this.#followLocks(event);
      for (const listener of this.#listeners) listener(event);
    }
  }

  posted({ runId, seq, events }: Message): void {
    const history = this.histories.get(runId) ?? [];
    if (seq > history.length || events.some((event) => history[event.seq - 1]?.id !== event.id))
      this.#world.fail(`Invariant 9: event ${seq} of run ${runId} is announced, but not committed.`);
  }

  /** A worker that wakes from a freeze can still write after the run's end, so this asks only that the lock came first. */
  edited({ runId }: RunKey): void {
    const [accepted] = this.histories.get(runId) ?? [];
    const root = (accepted?.type === "run.accepted" && accepted.data.parent?.rootRunId) || runId;
    if (!this.histories.get(root)?.some(({ type, data }) => type === "lock.acquired" && data.id === "folder"))
      this.#world.fail(`Lock: run ${runId} writes to the folder before it holds the lock.`);
  }

  #followLocks({ type, data, workspaceId, runId }: RunEvent): void {
    if (type === "lock.requested") this.#tickets.push({ workspaceId, runId, ...data, held: false });
    if (type === "run.finished" || type === "lock.released") {
      const isReleased = ({ id }: Ticket) => type === "run.finished" || id === data.id;
      this.#tickets = this.#tickets.filter((ticket) => ticket.runId !== runId || !isReleased(ticket));
    }
    const own =
      type === "lock.acquired" &&
      this.#tickets.find((ticket) => ticket.runId === runId && ticket.id === data.id);
    if (!own) return;
    const ahead = this.#tickets
      .filter((other) => other.workspaceId === workspaceId && other.resource === own.resource)
      .filter((other, position, queue) => other.held || position < queue.indexOf(own))
      .filter((other) => !own.scope || !other.scope || scopesOverlap(own.scope, other.scope));
    own.held = true;
    if (ahead.length >= (own.capacity ?? 1))
      this.#world.fail(`Lock: run ${runId} takes ${own.resource}, for which ${ahead[0]?.runId} came first.`);
  }
}
