import { WHOLE_FOLDER } from "#base";
import type { RunKey, StoredEvent } from "#contracts";
import type { Append, Log, Ticket } from "#runtime";
import { isItsTurn } from "#state";
import { FOLDER, locksRequestedIn, ticketChangeOf } from "../../store/tickets.ts";
import { throughJson } from "./json.ts";

/** `acquired` and `released` count through all changes, so they compare across runs. */
type Entry = { ticket: Omit<Ticket, "held">; acquired?: number; released?: number };

export function memoryTickets(): Pick<Log, "queue" | "scopesBeside"> & {
  apply: (event: StoredEvent) => void;
  mustWait: (appends: Append[]) => boolean;
} {
  const entries: Entry[] = [];
  let changes = 0;
  const isOf = ({ ticket }: Entry, run: RunKey) =>
    ticket.runId === run.runId && ticket.workspaceId === run.workspaceId;

  const queueOf = (workspaceId: string, resource: string): Ticket[] =>
    entries
      .filter(
        ({ ticket, released }) =>
          !released && ticket.workspaceId === workspaceId && ticket.resource === resource,
      )
      .map(({ ticket, acquired }) => ({ ...throughJson(ticket), held: acquired !== undefined }));

  return {
    apply: (event) => {
      const step = ticketChangeOf(event);
      if (!step) return;
      if (step.change === "request") {
        entries.push({
          ticket: { workspaceId: event.workspaceId, runId: event.runId, ...throughJson(step.lock) },
        });
        return;
      }
      for (const entry of entries) {
        if (entry.released || !isOf(entry, event) || (step.id ?? entry.ticket.id) !== entry.ticket.id)
          continue;
        entry[step.change === "acquire" ? "acquired" : "released"] ??= ++changes;
      }
    },

    mustWait: (appends) =>
      locksRequestedIn(appends).some(({ workspaceId, lock }) => {
        const queue = queueOf(workspaceId, lock.resource);
        return !isItsTurn([...queue, lock], queue.length);
      }),

    queue: async (workspaceId, resource) => queueOf(workspaceId, resource),

    async scopesBeside(run) {
      const held = entries.filter(
        ({ ticket, acquired }) =>
          acquired && ticket.workspaceId === run.workspaceId && ticket.resource === FOLDER,
      );
      const since = held.find((entry) => isOf(entry, run))?.acquired;
      if (!since) return [];
      return held
        .filter((entry) => !isOf(entry, run) && (entry.released ?? Infinity) > since)
        .map(({ ticket, released }) => ({
          scope: [...(ticket.scope ?? WHOLE_FOLDER)],
          released: released !== undefined,
        }));
    },
  };
}
