import type { ScheduleDefinition, Tick } from "#contracts";

export type ScheduleKey = { workspaceId: string; id: string };

export type Schedule = ScheduleKey & {
  /** New with each save, and never used again. */
  revision: string;
  definition: Required<ScheduleDefinition>;
  /** The user of its runs. */
  userId: string;
  fromConfig: boolean;
  /** The hashes of the artifacts that its input names, which a purge keeps. */
  uploads: string[];
  /** Its first tick that nobody has claimed. Absent while it is paused. */
  nextAt?: number;
  /** When a gateway next has something to do for it. */
  wakeAt?: number;
  lastTick?: Tick;
  lastRunId?: string;
};

export interface Schedules {
  /** False, and nothing changes, unless the stored revision is `expected`. A new schedule expects none. */
  save(schedule: Schedule, expected: string | undefined): Promise<boolean>;
  find(key: ScheduleKey): Promise<Schedule | undefined>;
  /** By id. */
  list(filter: { workspaceId: string; after?: string; limit: number }): Promise<Schedule[]>;
  /** Those of every workspace that came from the config. */
  listFromConfig(): Promise<Schedule[]>;
  /** Those of every workspace that wake up to that time, soonest first. */
  wakingBy(time: number, limit: number): Promise<Schedule[]>;
  delete(key: ScheduleKey): Promise<boolean>;
}
