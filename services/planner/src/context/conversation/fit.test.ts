import { expect, it } from "vitest";
import { userSays } from "#state";
import { tokensOf } from "../../text/tokens.ts";
import { fit, inBlocks } from "./fit.ts";

function turn(n, tool = "read") {
  const callId = `${n}.c1`;
  const observation = tool === "read" ? `page ${n} ${"lorem ".repeat(200)}` : `paid ${n}.`;
  const messages = [
    userSays(`ask ${n}.`),
    { role: "assistant", text: "", calls: [{ callId, name: tool, arguments: { n } }] },
    { role: "tool", callId, text: observation },
    { role: "assistant", text: `answer ${n}.`, calls: [] },
  ];
  return { messages, writes: tool === "read" ? [] : [{ callId, tool, arguments: { n }, observation }] };
}

const turns = (count) => Array.from({ length: count }, (_, n) => turn(n, n % 10 === 0 ? "pay" : "read"));

function shownIn(room, all) {
  const messages = inBlocks(fit(all, room)).flat();
  expect(tokensOf(messages)).toBeLessThanOrEqual(room);
  return JSON.stringify(messages);
}

it("drops reads first, then words, and writes last", () => {
  const has = (room) =>
    ["page 1 ", "ask 1.", "paid 0.", "ask 19."].map((text) => shownIn(room, turns(20)).includes(text));

  expect(has(20_000)).toEqual([true, true, true, true]);
  expect(has(3_000)).toEqual([false, true, true, true]);
  expect(has(300)).toEqual([false, false, true, true]);
  expect(shownIn(0, turns(20))).toBe("[]");
});

it("keeps the writes of turns that are too old to be shown", () => {
  const shown = shownIn(100_000, turns(200));

  expect(shown).toContain("paid 0.");
  expect(shown).toContain("ask 150.");
  expect(shown).not.toContain("ask 140.");
});

it.each([2_000, 8_000, 100_000])(
  "needs no more than each turn thrice, in few blocks, with room for %i",
  (room) => {
    const all = turns(200);
    const stored = new Set();
    for (let count = 1; count <= all.length; count++) {
      const blocks = inBlocks(fit(all.slice(0, count), room));
      expect(blocks.length).toBeLessThan(30);
      for (const block of blocks) stored.add(JSON.stringify(block));
    }

    expect([...stored].join("").length).toBeLessThan(
      3 * JSON.stringify(all.map(({ messages }) => messages)).length,
    );
  },
);
