import { expect, it, vi } from "vitest";
import { event, NewerEventError } from "#contracts";
import { fold } from "#state";
import { memoryStore } from "../../../../test/support/memory.ts";
import { systemClock, UnavailableError } from "../ports/index.ts";
import { createRuntime } from "./runtime.ts";

const KEY = { workspaceId: "north", runId: "run" };
const ACCEPTED = event("run.accepted", {
  agent: { id: "main", version: "1" },
  userId: "ada",
  request: [],
  budget: {},
});
const said = (by) => ({ events: [event("message.received", { message: [], by })] });

/** A run, and as many processes as a test asks for. */
async function setUp() {
  const store = memoryStore(systemClock);
  const bus = { post: vi.fn(), signal: vi.fn() };
  const join = (more?) => createRuntime({ store, bus, ...more }).runs;
  const runs = join();
  await runs.start(KEY, [ACCEPTED]);
  const speakers = async () => (await store.log.read(KEY, { after: 1 })).map(({ data }) => data.by);
  return { log: store.log, bus, runs, join, speakers };
}

it("posts the work that a commit makes due, once, with the events that did", async () => {
  const { bus, runs } = await setUp();
  await runs.change(KEY, () => said("ada"));
  expect(bus.post.mock.calls).toMatchObject([
    ["planner", { work: "open:", seq: 1, events: [ACCEPTED] }, undefined],
  ]);
});

it("decides again on the newer state after a conflict, and gives back what the first decision took", async () => {
  const { runs, join, speakers } = await setUp();
  const undo = vi.fn(async () => {});
  await runs.change(KEY, async ({ seq }) => {
    if (seq === 1) await join().change(KEY, () => said("other"));
    return { ...said(`after ${seq}`), undo };
  });
  expect(await speakers()).toEqual(["other", "after 2"]);
  expect(undo).toHaveBeenCalledOnce();
});

it("gives up on a run that conflicts without end, but never on a result", async () => {
  const { log, runs, speakers } = await setUp();
  let conflicts = 50;
  const { commit } = log;
  vi.spyOn(log, "commit").mockImplementation(async (one) => (conflicts-- > 0 ? "conflict" : commit(one)));
  await expect(runs.change(KEY, () => said("ada"))).rejects.toThrow("changes too fast");
  conflicts = 35;
  await runs.settle(await runs.load(KEY), () => said("result"));
  expect(await speakers()).toEqual(["result"]);
});

it("gives back what a decision took when its commit throws", async () => {
  const { log, runs } = await setUp();
  const undo = vi.fn(async () => {});
  vi.spyOn(log, "commit").mockRejectedValue(new Error("A bug."));
  await expect(runs.change(KEY, () => ({ ...said("ada"), undo }))).rejects.toThrow("A bug.");
  expect(undo).toHaveBeenCalledOnce();
});

it.each([
  ["was stored", (commit) => commit(), ["after 1"]],
  ["was not", async () => {}, ["after 1"]],
  ["was stored and built on", (commit, other) => commit().then(other), ["after 1", "other"]],
  ["lost its place", (_, other) => other(), ["other", "after 2"]],
])("appends once when the reply is lost to a commit that %s", async (_, meanwhile, expected) => {
  const { log, runs, join, speakers } = await setUp();
  const { commit } = log;
  vi.spyOn(log, "commit").mockImplementationOnce(async (attempted) => {
    await meanwhile(
      () => commit(attempted),
      () => join().change(KEY, () => said("other")),
    );
    throw new UnavailableError("The connection broke.");
  });
  await runs.change(KEY, ({ seq }) => said(`after ${seq}`));
  expect(await speakers()).toEqual(expected);
});

it("announces nothing of a commit that fails, and gives up when the outage is too long", async () => {
  const { log, bus, join } = await setUp();
  bus.signal.mockClear();
  vi.spyOn(log, "commit").mockRejectedValue(new UnavailableError("It is down."));
  await expect(join({ maxOutageMs: 30 }).change(KEY, () => said("ada"))).rejects.toThrow("It is down.");
  expect(bus.signal).not.toHaveBeenCalledWith(expect.anything(), { seq: 2 });
});

it("keeps out of the log an event that can't be folded", async () => {
  const { runs, speakers } = await setUp();
  const stray = event("tool.finished", { callId: "c1", taskId: "@root", status: "ok", observation: "" });
  await expect(runs.change(KEY, () => ({ events: [stray] }))).rejects.toThrow("no open call c1");
  expect(await speakers()).toEqual([]);
});

it("reads nothing for a message that carries the events it lacks, and catches up over a gap", async () => {
  const { log, runs, join } = await setUp();
  const other = join();
  for (const name of ["a", "b", "c"]) await other.change(KEY, () => said(name));
  const events = await log.read(KEY);
  const read = vi.spyOn(log, "read");
  const seqAt = async (seq) =>
    (await runs.answer({ ...KEY, work: "", seq, events: [events[seq - 1]] }, () => ({ events: [] }))).run.seq;

  expect([await seqAt(2), read.mock.calls.length]).toEqual([2, 0]);
  expect([await seqAt(4), read.mock.calls.length]).toEqual([4, 1]);
  expect(await seqAt(2)).toBe(4);
});

it("resumes a long run from its snapshot, to the state that a fold of all events gives", async () => {
  const { log, runs, join } = await setUp();
  for (let count = 0; count < 450; count++) await runs.change(KEY, () => said("ada"));
  const resume = vi.spyOn(log, "resume");

  expect(await join().load(KEY)).toEqual(fold(await log.read(KEY)));
  expect((await resume.mock.results[0].value).events).toHaveLength(51);
});

it("leaves alone a run with an event from a newer release", async () => {
  const { log, join } = await setUp();
  const [first] = await log.read(KEY);
  const newer = { ...first, id: "newer", seq: 2, type: "message.received", version: 99 };
  await log.commit({
    appends: [{ ...KEY, events: [newer], head: await log.row(KEY) }],
    artifacts: [],
    memories: [],
  });
  await expect(join().change(KEY, () => said("ada"))).rejects.toThrow(NewerEventError);
});

it("measures a cached run again when it reads the events of others", async () => {
  const { log, runs, join } = await setUp();
  const small = join({ cacheBytes: 18_000 });
  const others = ["a", "b", "c"].map((runId) => ({ ...KEY, runId }));
  for (const key of others) await small.start(key, [ACCEPTED]);
  await small.history(await small.load(KEY), 1);
  const resume = vi.spyOn(log, "resume");
  await small.atLeast({ ...others[0], seq: 1 });
  expect(resume).not.toHaveBeenCalled();

  await runs.change(KEY, () => said("x".repeat(10_000)));
  await small.load(KEY);
  await small.atLeast({ ...others[1], seq: 1 });
  expect(resume).toHaveBeenCalledOnce();
});
