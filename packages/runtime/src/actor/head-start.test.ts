import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { event } from "#contracts";
import { memoryStore } from "../../../../test/support/memory.ts";
import { sleep, systemClock } from "../ports/index.ts";
import { HEAD_START_MS, withHeadStart } from "./head-start.ts";
import { createRuntime } from "./runtime.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const KEY = { workspaceId: "north", runId: "run" };
const said = (by) => ({ events: [event("message.received", { message: [], by })] });
const speakers = ({ events }) => events.map(({ data }) => data.by);

/** Gives work that takes `ms` its head start, and returns once that is over. */
async function begin(ms, fail = false) {
  const { runs } = createRuntime({ store: memoryStore(systemClock), bus: { post() {}, signal() {} } });
  const accepted = { agent: { id: "main", version: "1" }, userId: "ada", request: [], budget: {} };
  await runs.start(KEY, [event("run.accepted", accepted)]);
  const run = await runs.load(KEY);
  const work = {
    isWanted: () => true,
    abandon: (error) => () => said(error.message),
    run: vi.fn(async ({ settle }) => {
      await sleep(systemClock, ms);
      if (fail) throw new Error("failure");
      await settle(({ seq }) => said(`result after ${seq}`));
    }),
  };
  const deciding = withHeadStart(systemClock, run, said("claim"), work);
  await vi.advanceTimersByTimeAsync(HEAD_START_MS);
  const decision = await deciding;
  const settled = [];
  const perform = () =>
    decision.perform.run({
      signal: new AbortController().signal,
      settle: async (decide) => void settled.push(...speakers(await decide(run))),
    });
  return { decision, work, perform, settled };
}

it("commits a quick result with its claim, on the state that the claim makes, and does nothing twice", async () => {
  const { decision, work, perform, settled } = await begin(1);
  expect(speakers(decision)).toEqual(["claim", "result after 2"]);
  await perform();
  expect([settled, work.run.mock.calls.length]).toEqual([[], 1]);
});

it("commits the claim alone when the work takes longer, and its result when that comes", async () => {
  const { decision, work, perform, settled } = await begin(1_000);
  expect(speakers(decision)).toEqual(["claim"]);
  await Promise.all([perform(), vi.advanceTimersByTimeAsync(1_000)]);
  expect([settled, work.run.mock.calls.length]).toEqual([["result after 1"], 1]);
});

it("aborts the work of a claim that lost its place", async () => {
  const { decision, work } = await begin(1_000);
  const [{ signal }] = work.run.mock.calls[0];
  expect(signal.aborted).toBe(false);
  await decision.undo();
  expect(signal.aborted).toBe(true);
});

it("ends the claim of work that throws, and passes the error on", async () => {
  const { decision, perform } = await begin(1, true);
  expect(speakers(decision)).toEqual(["claim", "failure"]);
  await expect(perform()).rejects.toThrow("failure");
});
