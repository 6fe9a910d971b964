import { RunInput, type ScheduleDefinition, type ScheduleView } from "#contracts";
import { withClient } from "../connect.ts";
import { readDocument } from "../files.ts";
import type { AgentName, ClientFlags } from "../flags.ts";
import { note, print, printJson, printTable } from "../terminal.ts";
import { timeOf } from "../words.ts";

type SetFlags = ClientFlags & Omit<ScheduleDefinition, "input"> & { input?: string; agent?: AgentName };

export async function list(flags: ClientFlags & { after?: string; limit: number }): Promise<void> {
  const { after, limit } = flags;
  const page = await withClient(flags, (client) => client.schedules.list({ after, limit }));
  if (flags.json) return printJson(page);
  if (page.schedules.length === 0) return note("There are no such schedules.");
  printTable(
    ["SCHEDULE", "CRON", "ZONE", "NEXT", "LAST TICK", "LAST RUN"],
    page.schedules.map(({ id, cron, timezone, paused, next: [next], lastTick, lastRunId = "-" }) => [
      id,
      cron,
      timezone,
      paused || !next ? "paused" : timeOf(Date.parse(next)),
      lastTick?.outcome ?? "-",
      lastRunId,
    ]),
  );
  if (page.next) note(`For more, add --after ${page.next}`);
}

export async function set(id: string, request: string | undefined, flags: SetFlags): Promise<void> {
  const { cron, timezone, overlap, paused, agent, input: file } = flags;
  const written = file === undefined ? {} : readDocument(RunInput.partial(), file);
  // The gateway says what is missing.
  const input = {
    ...written,
    ...(request !== undefined && { request }),
    ...(agent && { agentId: agent.id, agentVersion: agent.version }),
  } as RunInput;
  await withClient(flags, async (client, { isLive }) => {
    describe(await client.schedules.put(id, { cron, timezone, overlap, paused, input }), flags);
    if (!isLive) note("No stack is up, and it ticks only while one is. Start one with: surety dev");
  });
}

export async function show(id: string, flags: ClientFlags): Promise<void> {
  describe(await withClient(flags, (client) => client.schedules.get(id)), flags);
}

export async function change(action: "pause" | "resume", id: string, flags: ClientFlags): Promise<void> {
  await withClient(flags, (client) => client.schedules[action](id));
  if (flags.json) printJson({ id, paused: action === "pause" });
  else print(`${action === "pause" ? "Paused" : "Resumed"} schedule ${id}.`);
}

export async function remove(id: string, flags: ClientFlags): Promise<void> {
  await withClient(flags, (client) => client.schedules.delete(id));
  if (flags.json) printJson({ id });
  else print(`Deleted schedule ${id}.`);
}

function describe(schedule: ScheduleView, flags: ClientFlags): void {
  if (flags.json) return printJson(schedule);
  const { id, cron, timezone, paused, next, lastTick, lastRunId } = schedule;
  const local = new Intl.DateTimeFormat("en-GB", {
    timeZone: timezone,
    dateStyle: "full",
    timeStyle: "long",
  });
  print(`Schedule ${id}: "${cron}" in ${timezone}${paused ? ", paused" : ""}`);
  if (lastTick)
    print(`Last tick: ${local.format(lastTick.at)}, ${lastTick.outcome}. `, lastTick.detail ?? "");
  if (lastRunId) print(`Last run: ${lastRunId}`);
  print(paused ? "Next ticks, once it is resumed:" : "Next ticks:");
  for (const tick of next) print(`  ${local.format(new Date(tick))}`);
}
