import { estimateTokens, event, type Model, type NewEvent } from "#contracts";
import { listTurns } from "#runtime";
import { conversationOf, describeBlocks, type RunState } from "#state";
import type { Job } from "../job.ts";
import { paragraphs, quote } from "./quote.ts";
import { clipToTokens, takeWithin } from "./tokens.ts";

const MAX_TURNS = 20;
const MAX_TOKENS = 4_000;

/** A follow-up must not ask about what the user has settled meanwhile, so a run that wakes hears of later turns. */
export async function laterTurns({ runtime, run, task }: Job, model: Model): Promise<NewEvent | undefined> {
  const conversation = conversationOf(run);
  if (!run.hasWoken || task.spec || !conversation || run.input.fork) return undefined;
  const after = run.toldThrough ?? run.runId;
  const rows = await listTurns(runtime.store.log, conversation, { after, oldestFirst: true });
  const newestFirst = rows
    .filter(({ status }) => status !== "queued")
    .slice(-MAX_TURNS)
    .reverse();
  const [newest] = newestFirst;
  if (!newest) return undefined;

  const room = Math.min(MAX_TOKENS, model.contextWindow / 8);
  const turns = await Promise.all(newestFirst.map((row) => runtime.runs.load(row)));
  const told = takeWithin(
    turns.flatMap((turn) => (turn ? describeTurn(turn, room / 3) : [])),
    room,
    estimateTokens,
  );
  const note = paragraphs(
    "While you waited, the conversation went on. These turns are not yours to answer, but take them into account.",
    ...told.reverse(),
  );
  return event("context.updated", { note, through: newest.runId });
}

function describeTurn({ input, result }: RunState, tokens: number): string {
  const answer = result && describeBlocks(result.finalOutput);
  return paragraphs(
    quote("The message:", clipToTokens(describeBlocks(input.request), tokens)),
    answer ? quote("Its answer:", clipToTokens(answer, tokens)) : "It has no answer.",
  );
}
