import type { z } from "zod";
import { callEvents } from "./call.ts";
import { modelEvents } from "./model.ts";
import { runEvents } from "./run.ts";
import { taskEvents } from "./task.ts";
import { waitEvents } from "./wait.ts";

export { ToolResult } from "./call.ts";
export { ContextManifest, RequestPurpose } from "./model.ts";
export { Lock } from "./run.ts";
export { Verdict } from "./task.ts";

/** The schema of each event's `data`, at its current version. */
export const eventSchemas = { ...runEvents, ...taskEvents, ...modelEvents, ...callEvents, ...waitEvents };

export type EventType = keyof typeof eventSchemas;
export type EventData<Type extends EventType> = z.infer<(typeof eventSchemas)[Type]>;

export type Envelope = {
  id: string;
  workspaceId: string;
  runId: string;
  /** Counts through the run from 1, without gaps. */
  seq: number;
  version: number;
  /** Epoch milliseconds. */
  at: number;
  /** The id of the event that led to this one. Null for what came from outside. */
  causedBy: string | null;
};

/** What a decision yields: an event before the log gives it its place. */
export type NewEvent<Type extends EventType = EventType> = {
  [T in Type]: { type: T; data: EventData<T> };
}[Type];

export type RunEvent<Type extends EventType = EventType> = Envelope & NewEvent<Type>;

/** An event as it was written, perhaps by another release. */
export type StoredEvent = Envelope & { type: string; data: unknown };

export function event<Type extends EventType>(type: Type, data: EventData<Type>): NewEvent<Type> {
  return { type, data };
}

/** Text that a model is still writing. It is not an event: it is never stored, and may be lost. */
export type ModelDelta = { taskId: string; request: number; text: string; reset?: boolean };
