import type { Schedule, ScheduleKey, Schedules } from "#runtime";
import { throughJson } from "./json.ts";

export function memorySchedules(): Schedules {
  const schedules = new Map<string, Schedule>();
  const nameOf = ({ workspaceId, id }: ScheduleKey) => `${workspaceId}/${id}`;
  const where = (holds: (schedule: Schedule) => boolean) =>
    throughJson([...schedules.values()].filter(holds));

  return {
    async save(schedule, expected) {
      if (schedules.get(nameOf(schedule))?.revision !== expected) return false;
      schedules.set(nameOf(schedule), throughJson(schedule));
      return true;
    },

    async find(key) {
      const schedule = schedules.get(nameOf(key));
      return schedule && throughJson(schedule);
    },

    async list({ workspaceId, after = "", limit }) {
      return where((schedule) => schedule.workspaceId === workspaceId && schedule.id > after)
        .sort((a, b) => (a.id < b.id ? -1 : 1))
        .slice(0, limit);
    },

    listFromConfig: async () => where(({ fromConfig }) => fromConfig),

    async wakingBy(time, limit) {
      return where(({ wakeAt = Infinity }) => wakeAt <= time)
        .sort((a, b) => Number(a.wakeAt) - Number(b.wakeAt))
        .slice(0, limit);
    },

    delete: async (key) => schedules.delete(nameOf(key)),
  };
}
