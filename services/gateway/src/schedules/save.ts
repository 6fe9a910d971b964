import { canonicalJson, parseUserData, SuretyError } from "#base";
import { DEFAULT_WORKSPACE, RunInput, type ScheduleDefinition } from "#contracts";
import {
  checkTiming,
  type Runtime,
  requireFormat,
  type Schedule,
  type ScheduleKey,
  ticksAfter,
} from "#runtime";
import { admit } from "../commands/accept.ts";
import type { AcceptSettings } from "../settings.ts";

/** Tells every gateway to look at the schedules again. One that misses it does so at its next poll. */
export const SCHEDULES_TOPIC = "schedules";

/** Each would hold for one tick only. */
export const FIELDS_OF_ONE_RUN = ["runId", "deadline", "startAt"];

type Settings = Pick<Schedule, "definition" | "userId" | "fromConfig" | "uploads">;

export function noSuchSchedule({ id }: ScheduleKey): SuretyError {
  return new SuretyError("not_found", `There is no schedule "${id}" in this workspace. Check the id.`);
}

/** The input of each of a schedule's runs. */
export function labelled(scheduleId: string, input: RunInput): RunInput {
  return { ...input, labels: { schedule: scheduleId, ...input.labels } };
}

/** Creates or replaces a schedule for a caller. `userId` is the user of its runs, unless its input names one. */
export async function putSchedule(
  runtime: Runtime,
  settings: AcceptSettings,
  key: ScheduleKey,
  written: ScheduleDefinition,
  userId: string,
): Promise<Schedule> {
  const checked = await check(runtime, settings, key, written, userId);
  return change(runtime, key, (before) => {
    refuseIfFromConfig(before);
    return { ...checked, fromConfig: false };
  });
}

export async function setPaused(runtime: Runtime, key: ScheduleKey, paused: boolean): Promise<void> {
  await change(runtime, key, (before) => {
    if (!before) throw noSuchSchedule(key);
    return { ...before, definition: { ...before.definition, paused } };
  });
}

export async function deleteSchedule({ store }: Runtime, key: ScheduleKey): Promise<void> {
  refuseIfFromConfig(await store.schedules.find(key));
  if (!(await store.schedules.delete(key))) throw noSuchSchedule(key);
}

/** Stores the config's schedules, and removes those that an earlier config had. */
export async function adoptSchedules(
  runtime: Runtime,
  settings: AcceptSettings,
  declared: Record<string, ScheduleDefinition>,
): Promise<void> {
  const { schedules, tenants } = runtime.store;
  const earlier = new Set(await schedules.listFromConfig());
  for (const [id, written] of Object.entries(declared)) {
    const key = { id, workspaceId: written.input.workspaceId ?? DEFAULT_WORKSPACE };
    const stored = [...earlier].find((each) => each.id === id && each.workspaceId === key.workspaceId);
    if (stored) earlier.delete(stored);
    // An operator's pause outlasts a restart, unless the config has a word on it.
    const definition = { ...written, paused: written.paused ?? stored?.definition.paused };
    // What was accepted once is not checked again: an agent that was retired since must not keep a gateway down.
    if (canonicalJson(withDefaults(definition)) === canonicalJson(stored?.definition ?? null)) continue;
    const checked = await check(runtime, settings, key, definition, "operator").catch((error: unknown) => {
      if (!(error instanceof SuretyError) || error.code === "unavailable") throw error;
      throw new SuretyError(error.code, `The config's schedule "${id}" was refused. ${error.message}`);
    });
    await tenants.createWorkspace(key.workspaceId);
    await change(runtime, key, () => ({ ...checked, fromConfig: true }));
  }
  for (const dropped of earlier) await schedules.delete(dropped);
}

function withDefaults(written: ScheduleDefinition): Schedule["definition"] {
  const { cron, timezone = "UTC", input, overlap = "skip", paused = false } = written;
  return { cron, timezone, input, overlap, paused };
}

/** Refuses now whatever a tick would refuse. */
async function check(
  runtime: Runtime,
  settings: AcceptSettings,
  { workspaceId, id }: ScheduleKey,
  written: ScheduleDefinition,
  userId: string,
): Promise<Omit<Settings, "fromConfig">> {
  await requireFormat(runtime.store, 2, "A schedule");
  checkTiming(written, runtime.clock.now());
  const input = parseUserData(
    RunInput,
    labelled(id, written.input),
    'input, with the label "schedule" added',
  );
  const field = Object.entries(input).find(
    ([name, value]) => FIELDS_OF_ONE_RUN.includes(name) && value !== undefined,
  )?.[0];
  if (field) {
    throw new SuretyError(
      "invalid_input",
      `Invalid schedule: "input.${field}" fits only one run; leave it out.`,
    );
  }
  if ((input.workspaceId ?? workspaceId) !== workspaceId) {
    throw new SuretyError(
      "forbidden",
      `"input.workspaceId" is not this key's workspace. Leave the field out.`,
    );
  }
  const { uploads } = await admit(runtime, settings, workspaceId, input);
  return {
    definition: withDefaults(written),
    userId: input.userId ?? userId,
    uploads: uploads.map(({ sha256 }) => sha256),
  };
}

function refuseIfFromConfig(schedule: Schedule | undefined): void {
  if (!schedule?.fromConfig) return;
  throw new SuretyError(
    "from_config",
    `The schedule "${schedule.id}" comes from the config. Change it there, or pause it.`,
  );
}

/** Changes a schedule's settings and keeps its progress, which a gateway may be moving at this moment. */
async function change(
  { store, bus, clock, newId }: Runtime,
  key: ScheduleKey,
  settingsAfter: (before: Schedule | undefined) => Settings,
): Promise<Schedule> {
  for (;;) {
    const before = await store.schedules.find(key);
    const settings = settingsAfter(before);
    const nextAt = nextTick(before, settings.definition, clock.now());
    const wakeAt = before?.lastTick?.outcome === "starting" ? before.wakeAt : nextAt;
    const after = { ...before, ...settings, ...key, nextAt, wakeAt, revision: newId() };
    if (!(await store.schedules.save(after, before?.revision))) continue;
    bus.signal(SCHEDULES_TOPIC, null);
    return after;
  }
}

/** A tick that is overdue stays so while the timing is the same. Those that passed during a pause are gone. */
function nextTick(before: Schedule | undefined, definition: Schedule["definition"], now: number) {
  if (definition.paused) return undefined;
  const isSameTiming =
    before?.definition.cron === definition.cron && before.definition.timezone === definition.timezone;
  if (isSameTiming && before.nextAt !== undefined) return before.nextAt;
  // Another gateway's clock may be ahead of this one's.
  return ticksAfter(definition, Math.max(now, before?.lastTick?.at ?? now), 1)[0];
}
