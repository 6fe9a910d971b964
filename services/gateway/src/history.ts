import { type RunEvent, type RunKey, upcast } from "#contracts";
import type { Runtime } from "#runtime";
import { unknownRun } from "./watch/view.ts";

export async function historyOf({ store }: Runtime, key: RunKey): Promise<RunEvent[]> {
  const stored = await store.log.read(key);
  if (stored.length === 0) throw unknownRun(key);
  return stored.map((event) => upcast(event));
}
