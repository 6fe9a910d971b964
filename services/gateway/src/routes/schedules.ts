import { SuretyError } from "#base";
import { ScheduleDefinition, ScheduleId, SchedulePage, SchedulesQuery, ScheduleView } from "#contracts";
import { type Runtime, type Schedule, type ScheduleKey, ticksAfter } from "#runtime";
import type { Caller } from "../callers/callers.ts";
import { DEFAULT_PAGE, pageOf, route } from "../http/route.ts";
import { deleteSchedule, noSuchSchedule, putSchedule, setPaused } from "../schedules/save.ts";

const TICKS_SHOWN = 3;

const pausing = (action: "pause" | "resume", summary: string) =>
  route({
    name: `${action}Schedule`,
    summary,
    method: "post",
    path: `/v1/schedules/{scheduleId}/${action}`,
    access: ["submit"],
    replies: { 204: { description: "It is so now." } },
    async handle({ http, runtime, caller, params }) {
      await setPaused(runtime, scheduleOf(caller, params), action === "pause");
      return http.body(null, 204);
    },
  });

export const scheduleRoutes = [
  route({
    name: "listSchedules",
    summary: "List schedules, by id",
    method: "get",
    path: "/v1/schedules",
    access: ["read"],
    query: SchedulesQuery,
    replies: { 200: { description: "A page of schedules.", json: SchedulePage } },
    async handle({ http, runtime, caller: { workspaceId }, query }) {
      const { items, last } = await pageOf(query.limit ?? DEFAULT_PAGE, (limit) =>
        runtime.store.schedules.list({ ...query, workspaceId, limit }),
      );
      return http.json({ schedules: items.map((schedule) => viewOf(runtime, schedule)), next: last?.id });
    },
  }),

  route({
    name: "putSchedule",
    summary: "Create or replace a schedule",
    method: "put",
    path: "/v1/schedules/{scheduleId}",
    access: ["submit"],
    body: ScheduleDefinition,
    replies: { 200: { description: "It is saved. `next` has its next three ticks.", json: ScheduleView } },
    async handle({ http, runtime, settings, caller, params, body }) {
      if (!ScheduleId.safeParse(params.scheduleId).success)
        throw new SuretyError("invalid_input", "A schedule's id is 1 to 100 letters, digits, _ or -.");
      const saved = await putSchedule(runtime, settings, scheduleOf(caller, params), body, caller.userId);
      return http.json(viewOf(runtime, saved));
    },
  }),

  route({
    name: "getSchedule",
    summary: "Read a schedule, with its last tick and its next three",
    method: "get",
    path: "/v1/schedules/{scheduleId}",
    access: ["read"],
    replies: { 200: { description: "The schedule.", json: ScheduleView } },
    async handle({ http, runtime, caller, params }) {
      const key = scheduleOf(caller, params);
      const schedule = await runtime.store.schedules.find(key);
      if (!schedule) throw noSuchSchedule(key);
      return http.json(viewOf(runtime, schedule));
    },
  }),

  route({
    name: "deleteSchedule",
    summary: "Delete a schedule",
    method: "delete",
    path: "/v1/schedules/{scheduleId}",
    access: ["submit"],
    replies: { 204: { description: "It has no more ticks. Its runs go on." } },
    async handle({ http, runtime, caller, params }) {
      await deleteSchedule(runtime, scheduleOf(caller, params));
      return http.body(null, 204);
    },
  }),

  pausing("pause", "Pause a schedule"),
  pausing("resume", "Resume a schedule, from its next tick"),
];

function scheduleOf({ workspaceId }: Caller, { scheduleId }: { scheduleId: string }): ScheduleKey {
  return { workspaceId, id: scheduleId };
}

function viewOf({ clock }: Runtime, schedule: Schedule): ScheduleView {
  const { id, definition, fromConfig, lastTick, lastRunId } = schedule;
  const next = ticksAfter(definition, clock.now(), TICKS_SHOWN).map((at) => new Date(at).toISOString());
  return { id, ...definition, fromConfig, next, lastTick, lastRunId };
}
