import { WHOLE_FOLDER } from "#base";
import type { RunKey, StoredEvent } from "#contracts";
import type { Log, Ticket } from "#runtime";
import { FOLDER, ticketChangeOf } from "../../store/tickets.ts";
import { throughJson } from "./json.ts";

/** `acquired` and `released` count through all changes, so they compare across runs. */
type Entry = { ticket: Omit<Ticket, "held">; acquired?: number; released?: number };

export function memoryTickets(): Pick<Log, "queue" | "scopesBeside"> & {
  apply: (event: StoredEvent) => void;
} {
  const entries: Entry[] = [];
  let changes = 0;
  const isOf = ({ ticket }: Entry, run: RunKey) =>
    ticket.runId === run.runId && ticket.workspaceId === run.workspaceId;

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

    async queue(workspaceId, resource) {
      return entries
        .filter(
          ({ ticket, released }) =>
            !released && ticket.workspaceId === workspaceId && ticket.resource === resource,
        )
        .map(({ ticket, acquired }) => ({ ...throughJson(ticket), held: acquired !== undefined }));
    },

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
