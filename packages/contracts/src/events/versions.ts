import { SuretyError } from "#base";
import { type EventType, eventSchemas, type RunEvent, type StoredEvent } from "./index.ts";

/** For each type, the steps from version 1 up. An event's current version is one more than their number. */
export type Upcasters = Partial<Record<string, readonly ((data: unknown) => unknown)[]>>;

const UPCASTERS: Upcasters = {};

/** For each type that has an upcaster: today's data as version 1, which is what format 1 stores. */
const DOWNCASTERS: Partial<Record<string, (data: unknown) => unknown>> = {};

export function currentVersion(type: EventType): number {
  return (UPCASTERS[type]?.length ?? 0) + 1;
}

/** Whether `upcast` would change it. */
export function isOutdated({ type, version }: Pick<StoredEvent, "type" | "version">): boolean {
  return version <= (UPCASTERS[type]?.length ?? 0);
}

export class NewerEventError extends SuretyError {
  override name = "NewerEventError";

  constructor({ type, version, runId }: StoredEvent) {
    super(
      "newer_event",
      `Run ${runId} has ${type} at version ${version}, from a newer Surety. Upgrade this one.`,
    );
  }
}

export function downcast(event: StoredEvent): StoredEvent {
  const step = DOWNCASTERS[event.type];
  return step ? { ...event, version: 1, data: step(event.data) } : event;
}

/** The one place where an old event takes today's shape. */
export function upcast(stored: StoredEvent, upcasters = UPCASTERS): RunEvent {
  const steps = upcasters[stored.type] ?? [];
  const version = steps.length + 1;
  if (!Object.hasOwn(eventSchemas, stored.type) || stored.version > version)
    throw new NewerEventError(stored);
  if (stored.version === version) return stored as RunEvent;
  const data = steps.slice(stored.version - 1).reduce((older, step) => step(older), stored.data);
  return { ...stored, version, data } as RunEvent;
}
