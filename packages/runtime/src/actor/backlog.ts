import { type Message, nameOf } from "../ports/index.ts";

/** Messages that wait for a slot, in a queue for each workspace. An item of work has one place at most. */
export class Backlog {
  /** The workspace that was served last is last. */
  readonly #queues = new Map<string, Map<string, Message>>();

  get workspaces(): string[] {
    return [...this.#queues.keys()];
  }

  add(message: Message): void {
    const queue = this.#queues.get(message.workspaceId) ?? new Map<string, Message>();
    this.#queues.set(
      message.workspaceId,
      queue.set(`${nameOf(message)}/${message.work}`, { ...message, events: [] }),
    );
  }

  /** The oldest message of the workspace that ranks lowest. Of those that tie, the one served longest ago. */
  take(rankOf: (workspaceId: string) => number): Message | undefined {
    const [workspaceId = ""] = this.workspaces.sort((a, b) => rankOf(a) - rankOf(b));
    const queue = this.#queues.get(workspaceId);
    const [oldest] = queue ?? [];
    if (!queue || !oldest) return undefined;
    queue.delete(oldest[0]);
    this.#queues.delete(workspaceId);
    if (queue.size > 0) this.#queues.set(workspaceId, queue);
    return oldest[1];
  }
}
