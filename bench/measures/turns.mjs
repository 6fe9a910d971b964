import { inParallel, timed } from "../timing.mjs";
import { TABLE_BYTES } from "./steps.mjs";

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** A turn is one call that returns 1 KB, and an answer. Every fifth call is a write. */
export async function turns(stack, report) {
  let conversations = 0;
  function conversation() {
    const conversationId = `chat-${++conversations}`;
    let count = 0;
    const turn = () => stack.run({ conversationId, steps: 1, tool: ++count % 5 === 0 ? "write" : "read" });
    return { turn, take: (turns) => inParallel(1, turns, turn) };
  }

  async function bytesFor(count, turns) {
    const [before, talks] = [await stack.ask(TABLE_BYTES), Array.from({ length: count }, conversation)];
    for (const talk of talks) await talk.take(turns - 1);
    return { talks, bytes: ((await stack.ask(TABLE_BYTES)) - before) / count / (turns - 1) };
  }

  await conversation().take(30);
  const [long, short] = [await bytesFor(5, 100), await bytesFor(25, 10)];
  report(
    "KB stored a turn in conversations of 10 and 100 turns",
    [short, long].map(({ bytes }) => Math.round(bytes / 100) / 10),
  );

  // In alternation, so that the machine's drift falls on both alike.
  const [tenth, hundredth] = [[], []];
  for (const [index, talk] of long.talks.entries()) {
    tenth.push(await timed(short.talks[index].turn));
    hundredth.push(await timed(talk.turn));
  }
  report("ms for the 10th turn", median(tenth));
  report("the 100th turn against the 10th", median(hundredth) / median(tenth));
}
