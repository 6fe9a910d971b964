import { z } from "zod";
import { RunInput } from "./input.ts";
import { Id } from "./names.ts";
import { limit, next } from "./pages.ts";

/** Shorter than other ids, because a run's id is this one and the time of its tick. */
export const ScheduleId = Id.max(100);

export const ScheduleDefinition = z.strictObject({
  cron: z.string().max(256).describe("Five fields. A sixth, leading field is seconds."),
  timezone: z.string().max(64).optional().describe("Such as Europe/Berlin. UTC, if absent."),
  input: RunInput.describe("Without `runId`, `deadline` and `startAt`."),
  overlap: z
    .enum(["skip", "allow"])
    .optional()
    .describe("What a tick does while the last run is unfinished. `skip`, if absent."),
  paused: z.boolean().optional(),
});
export type ScheduleDefinition = z.infer<typeof ScheduleDefinition>;

export const Tick = z.strictObject({
  at: z.number().describe("When it was due, in epoch milliseconds."),
  outcome: z.enum(["starting", "started", "skipped", "refused"]),
  detail: z.string().optional().describe("Why it started no run."),
});
export type Tick = z.infer<typeof Tick>;

export const ScheduleView = ScheduleDefinition.required().extend({
  id: z.string(),
  fromConfig: z.boolean().describe("Only the config changes or removes it. It can still be paused."),
  next: z.array(z.iso.datetime()).describe("Its next three ticks, which pass unused while it is paused."),
  lastTick: Tick.optional(),
  lastRunId: z.string().optional(),
});
export type ScheduleView = z.infer<typeof ScheduleView>;

export const SchedulesQuery = z.strictObject({ after: Id.optional(), limit });
export type SchedulesQuery = z.infer<typeof SchedulesQuery>;

export const SchedulePage = z.strictObject({ schedules: z.array(ScheduleView), next });
export type SchedulePage = z.infer<typeof SchedulePage>;
