import type { Lock, StoredEvent } from "#contracts";
import type { Append } from "#runtime";

export const FOLDER = "folder";

/** A release without an id covers every ticket of the run. */
export type TicketChange =
  { change: "request"; lock: Lock } | { change: "acquire"; id: string } | { change: "release"; id?: string };

export function locksRequestedIn(appends: Append[]): { workspaceId: string; lock: Lock }[] {
  return appends.flatMap(({ workspaceId, events }) =>
    events
      .map(ticketChangeOf)
      .flatMap((step) => (step?.change === "request" ? { workspaceId, lock: step.lock } : [])),
  );
}

export function ticketChangeOf({ type, data }: StoredEvent): TicketChange | undefined {
  switch (type) {
    case "lock.requested":
      return { change: "request", lock: data as Lock };
    case "lock.acquired":
      return { change: "acquire", id: (data as Lock).id };
    case "lock.released":
      return { change: "release", id: (data as Lock).id };
    case "run.finished":
      return { change: "release" };
    default:
      return undefined;
  }
}
