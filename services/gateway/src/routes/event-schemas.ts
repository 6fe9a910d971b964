import { z } from "zod";
import { currentVersion, type EventType, eventSchemas } from "#contracts";

const envelope = {
  id: z.string(),
  workspaceId: z.string(),
  runId: z.string(),
  seq: z.int().min(1).describe("Counts through the run from 1, without gaps."),
  at: z.number().describe("Epoch milliseconds."),
  causedBy: z.string().nullable().describe("The id of the event that led to this one."),
};

export const EVENTS = Object.entries(eventSchemas).map(([type, data]) => {
  const version = z.literal(currentVersion(type as EventType));
  return [type, z.object({ ...envelope, type: z.literal(type), version, data })] as const;
});

export const AnyEvent = z.union(EVENTS.map(([, schema]) => schema));

export const EventPage = z.object({
  events: z.array(AnyEvent),
  next: z.int().optional().describe("Present when more follow: send it as `after`."),
});
