import type { RunEvent } from "#contracts";
import { ownEvents } from "#state";

/** The run's history, then those of all its children. A parent is read first, so its children are never behind it. */
export async function treeOf(
  server: { events(runId: string): Promise<RunEvent[]> },
  runId: string,
): Promise<RunEvent[][]> {
  const histories = [await server.events(runId)];
  for (const history of histories) {
    for (const { type, data } of ownEvents(history))
      if (type === "child.started") histories.push(await server.events(data.runId));
  }
  return histories;
}
