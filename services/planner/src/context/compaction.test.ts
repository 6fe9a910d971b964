import { expect, it } from "vitest";
import { estimateTokens } from "#contracts";
import { messagesOf, userSays } from "#state";
import { clipToTokens, tokensOf } from "../text/tokens.ts";
import { compact } from "./compaction.ts";
import { withWrites } from "./digest.ts";

const ROOM = 4_000;
const job = { run: { seq: 99 }, agent: { definition: {} }, task: { id: "main" } };

function turn(seq, results, ...notes) {
  const calls = results.map((_, n) => ({ callId: `${seq}.${n}`, name: "read", arguments: { n } }));
  const answers = calls.map(({ callId }, n) => ({ role: "tool", callId, text: results[n] }));
  return { seq, messages: [{ role: "assistant", text: "", calls }, ...answers, ...notes.map(userSays)] };
}

/** What the model sees next. It always fits. */
async function compacted(transcript) {
  const { summary, keptFrom } = (await compact(job, transcript, ROOM)).events[0].data;
  const next = { summary, turns: transcript.turns.filter(({ seq }) => seq >= keptFrom) };
  expect(tokensOf(messagesOf(next))).toBeLessThanOrEqual(ROOM);
  return next;
}

const page = (name) => `${"lorem\n".repeat(600)}end of ${name}`;
const WIDE = turn(1, "abcde".split("").map(page), "Stop at e.");

it("shows both ends of every result in a step that is too large, and says so", async () => {
  const { summary } = await compacted({ turns: [WIDE] });

  for (const name of "abcde") expect(summary).toContain(`end of ${name}`);
  expect(summary).toContain("Stop at e.");
  expect(summary).toContain("make fewer calls at once");
});

it("shortens that step once it is read, so that the next stays whole", async () => {
  const { summary } = await compacted({ turns: [WIDE] });
  const next = turn(100, [page("f"), page("g")]);

  expect(await compacted({ summary, turns: [next] })).toEqual({
    summary: expect.stringContaining("Stop at e."),
    turns: [next],
  });
});

it("loses no message for being long, read or unread", async () => {
  const long = (name) => `${name}${"请用中文回答。".repeat(600)}`;
  const turns = [turn(1, ["ok"], "First."), turn(2, ["ok"], long("Second")), turn(3, ["ok"], long("Third"))];

  expect((await compacted({ turns })).summary).toMatch(/First[^]*Second[^]*Third/);
});

it("keeps a write longest, through one summary after another", async () => {
  const chatter = (from) =>
    Array.from({ length: 40 }, (_, n) => turn(from + n, [page(n)], "Go on. ".repeat(30)));
  const first = await compacted({ turns: [turn(1, ["Paid 5."]), ...chatter(2)], writes: new Set(["1.0"]) });
  const second = await compacted({ summary: first.summary, turns: chatter(50) });

  expect(second.summary).toContain("Paid 5.");
  expect(withWrites("lorem ".repeat(900), { ...second, turns: [] }, 500)).toMatch(/^lorem.*Paid 5\.$/s);
});

it("counts the reasoning that goes back with a reply", () => {
  const echo = { fields: { reasoning_content: "hm ".repeat(1_000) } };

  expect(tokensOf([{ role: "assistant", text: "Yes.", calls: [], echo }])).toBeGreaterThan(1_000);
});

it("cuts a text with dense ends to its room", () => {
  const text = "绿".repeat(500) + "a".repeat(20_000) + "茶".repeat(500);

  expect(estimateTokens(clipToTokens(text, 300))).toBeLessThanOrEqual(300);
});
