import { listTurns, type RunRow } from "#runtime";
import { conversationOf } from "#state";
import type { Job } from "../../job.ts";
import type { Source } from "../section.ts";
import { firstRecent, fit, inBlocks, type Shown } from "./fit.ts";
import { readTurn, type Turn } from "./turn.ts";

const TURNS_AT_ONCE = 64;
/** No write is shown in fewer tokens, which bounds how many are worth reading. */
const LEAST_WRITE_TOKENS = 8;
const UNREAD: Turn = { messages: [], writes: [] };

/** The earlier turns. They are read from their own runs each time, so one that is purged is gone at once. */
export const conversation: Source = async (job, room) => {
  const { runtime, run, task } = job;
  const own = conversationOf(run);
  if (!own || task.spec) return {};
  const after = run.input.fork?.conversation?.before ?? run.runId;
  const rows = (await listTurns(runtime.store.log, own, { after })).reverse();
  const shown = fit(await readTurns(job, rows, room), room);
  return {
    system: run.input.shared && "Several users share this conversation. Each earlier request names its user.",
    parts: run.input.shared && [{ type: "text", text: `(From the user ${JSON.stringify(own.userId)}.)` }],
    blocks: inBlocks(shown),
    omitted: describeOmitted(shown),
  };
};

/** The recent turns, and of the older ones those that wrote, for as long as their writes could fit. */
async function readTurns({ runtime, run }: Job, rows: RunRow[], room: number): Promise<Turn[]> {
  const recent = firstRecent(rows.length);
  const wanted = rows.filter(({ wrote }, index) => index >= recent || wrote?.length !== 0);
  const turns = new Map<RunRow, Turn>();
  for (let writes = 0; wanted.length > 0 && writes * LEAST_WRITE_TOKENS <= room; ) {
    const reads = wanted.splice(-TURNS_AT_ONCE).map(async (row) => {
      const turn = await readTurn(runtime, row, run.input.shared === true);
      writes += turn.writes.length;
      turns.set(row, turn);
    });
    await Promise.all(reads);
  }
  return rows.map((row) => turns.get(row) ?? UNREAD);
}

function describeOmitted(turns: Shown[]): string | undefined {
  const missing = turns.filter(({ messages }) => messages.length === 0).length;
  const shortened = turns.filter(({ detail }) => detail !== "whole").length - missing;
  const notes = [
    missing > 0 && `${missing} earlier turns did not fit`,
    shortened > 0 && `${shortened} earlier turns are shortened`,
  ];
  return notes.filter(Boolean).join(", and ") || undefined;
}
