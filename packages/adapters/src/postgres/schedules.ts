import type { Schedule, ScheduleKey, Schedules } from "#runtime";
import type { Db } from "./database.ts";

/** A schedule is stored whole. The other columns repeat what queries need of it. */
export function postgresSchedules(db: Db): Schedules {
  const all = db.selectFrom("schedules").select("schedule");
  const read = async (query: typeof all) => (await query.execute()).map(({ schedule }) => schedule);
  const keyOf = ({ workspaceId, id }: ScheduleKey) => ({ workspaceId, id });

  function rowOf(schedule: Schedule) {
    const { revision, userId, fromConfig, uploads, wakeAt = null } = schedule;
    const json = JSON.stringify(schedule);
    return { ...keyOf(schedule), revision, userId, fromConfig, uploads, wakeAt, schedule: json };
  }

  return {
    async save(schedule, expected) {
      const saving =
        expected === undefined
          ? db
              .insertInto("schedules")
              .values(rowOf(schedule))
              .onConflict((known) => known.doNothing())
              .returning("id")
          : db
              .updateTable("schedules")
              .set(rowOf(schedule))
              .where((is) => is.and({ ...keyOf(schedule), revision: expected }))
              .returning("id");
      return (await saving.execute()).length > 0;
    },

    find: async (key) => (await read(all.where((is) => is.and(keyOf(key)))))[0],

    list: ({ workspaceId, after = "", limit }) =>
      read(all.where("workspaceId", "=", workspaceId).where("id", ">", after).orderBy("id").limit(limit)),

    listFromConfig: () => read(all.where("fromConfig", "=", true)),

    wakingBy: (time, limit) => read(all.where("wakeAt", "<=", time).orderBy("wakeAt").limit(limit)),

    async delete(key) {
      const deleted = await db
        .deleteFrom("schedules")
        .where((is) => is.and(keyOf(key)))
        .executeTakeFirstOrThrow();
      return deleted.numDeletedRows > 0;
    },
  };
}
