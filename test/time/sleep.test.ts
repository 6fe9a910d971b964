import { expect, it } from "vitest";
import { defineTool, z } from "../../packages/host/src/public.ts";
import { call, hold, say } from "../../packages/testing/src/index.ts";
import { files } from "../../packages/tools/src/index.ts";
import { runnerWith } from "./runner.fixture.ts";

const DAY = 86_400;
const SLEEP = call("sleep", { seconds: 3 * DAY });
/** Answers "Hello." at once, and sleeps before it answers anything else. */
const sleepy = ({ last }) =>
  last.includes("It is now") ? "Awake." : last.includes("Hello.") ? "Hi." : SLEEP;

it("sleeps for its time and no less, and is listed meanwhile", async () => {
  const { client, start, skip, now, resultOf, model } = await runnerWith({ script: sleepy });
  const [runId, other] = [await start(), await start({ request: "Hello." })];
  const until = expect.closeTo(now() + 3 * DAY * 1000, -5);

  expect(await client.get(runId)).toMatchObject({ status: "waiting", waiting: [{ for: "sleep", until }] });
  expect((await client.list({ sleeping: true })).runs).toMatchObject([{ runId, sleep: { until } }]);
  expect((await client.list({ sleeping: false })).runs).toMatchObject([{ runId: other }]);
  await skip({ days: 2, hours: 23 });
  expect(await resultOf(runId)).toBeUndefined();
  await skip({ hours: 1 });
  expect(await resultOf(runId)).toMatchObject({ outcome: "completed", usage: { modelCalls: 2 } });
  expect(model.requests.at(-1).results[0]).toContain("The time has passed.");
});

it.each([0, -1, 367 * DAY, "soon"])("tells the model that it can't sleep for %s seconds", async (seconds) => {
  const { start, all } = await runnerWith({ script: [call("sleep", { seconds }), "Done."] });

  expect(await all(await start(), "tool.finished")).toMatchObject([{ status: "invalid" }]);
});

it("lets the next message and the workspace's other runs go ahead, and queues again on waking", async () => {
  const busy = hold(say("Hi."));
  const { client, start, resultOf } = await runnerWith({
    script: (request) => (request.last.includes("Busy.") ? busy : sleepy(request)),
    config: { workspaces: { default: { concurrency: 1 } } },
  });
  const sleeper = await start({ conversationId: "talk" });
  expect(await resultOf(await start({ conversationId: "talk", request: "Hello." }))).toMatchObject({
    outcome: "completed",
  });

  await client.submit({ conversationId: "talk", request: "Busy." });
  await busy.reached;
  await client.wake(sleeper);
  await expect.poll(async () => (await client.get(sleeper)).waiting).toMatchObject([{ for: "lock" }]);
  busy.release();
  expect(await client.wait(sleeper)).toMatchObject({ outcome: "completed" });
});

it("tells a model that wakes what its user has said meanwhile, once", async () => {
  const script = ({ user }) => (user.includes("It came.") && !user.includes("While you") ? "Good." : SLEEP);
  const { start, skip, model } = await runnerWith({ script });
  await start({ conversationId: "talk" });
  await start({ conversationId: "talk", request: "It came." });
  await start({ conversationId: "talk", userId: "other", request: "It came. A secret." });
  await skip({ days: 6 });

  const [first, second] = model.requests.slice(-2);
  expect(first.last).toMatch(/^While you waited.*It came\..*Good\./s);
  expect(second.last).toContain("The time has passed.");
  expect(second.body).not.toContain("A secret.");
});

it("frees the conversation while a child sleeps", async () => {
  const delegation = call("delegate", { agentId: "helper", goal: "Nap." });
  const { client, start, skip, resultOf } = await runnerWith({
    script: (request) =>
      request.last === "Go." ? delegation : request.last.includes("Awake.") ? "Done." : sleepy(request),
    agent: { planning: { allowAgents: ["helper"] } },
    agents: [{ id: "helper" }],
  });
  const parent = await start({ conversationId: "talk" });

  expect(await resultOf(await start({ conversationId: "talk", request: "Hello." }))).toBeDefined();
  await expect(client.wake(parent)).rejects.toThrow("Wake its child");
  await skip({ days: 3 });
  expect(await resultOf(parent)).toMatchObject({ outcome: "completed" });
});

it("keeps the folder that it has written in, and deadlocks with no turn that wants it", async () => {
  const write = (path) => call("write_file", { path, content: "x" });
  const script = ({ last }) => {
    if (last.includes("first.txt") && !last.startsWith("Write")) return SLEEP;
    return last.startsWith("Write") ? write(last.split(" ")[1]) : "Done.";
  };
  const { client, start, skip, resultOf } = await runnerWith({ script, tools: files() });
  const first = await start({ conversationId: "talk", request: "Write first.txt" });
  const second = await start({ conversationId: "talk", request: "Write second.txt" });

  expect((await client.get(second)).waiting).toMatchObject([
    { description: expect.stringContaining("folder") },
  ]);
  await skip({ days: 3 });
  expect([await resultOf(first), await resultOf(second)]).toMatchObject([
    { outcome: "completed" },
    { outcome: "completed" },
  ]);
});

it("wakes for a message, a cancellation and its deadline", async () => {
  const { client, start, skip, now, resultOf, model } = await runnerWith({ script: [SLEEP, "Awake."] });
  const [steered, cancelled, late] = [
    await start(),
    await start(),
    await start({ deadline: now() + DAY * 1000 }),
  ];
  await client.message(steered, "Never mind.");
  await client.cancel(cancelled);

  expect([await resultOf(steered), await resultOf(cancelled)]).toMatchObject([
    { outcome: "completed" },
    { outcome: "cancelled" },
  ]);
  expect(model.requests.at(-1).body).toMatch(/A message has cut this wait short.*Never mind/s);
  await skip({ days: 1 });
  expect(await resultOf(late)).toMatchObject({ stopReason: "deadline" });
});

it("starts at startAt, and holds up nothing before", async () => {
  const { client, start, skip, now, resultOf, model } = await runnerWith();
  const startAt = now() + DAY * 1000;
  const later = { runId: "later", conversationId: "talk", startAt: new Date(startAt).toISOString() };
  await start(later);
  await start({ ...later, startAt });
  const [woken, cancelled] = [await start({ startAt }), await start({ startAt, conversationId: "talk" })];

  expect(await client.get("later")).toMatchObject({
    status: "queued",
    waiting: [{ for: "start", until: startAt }],
  });
  expect(model.requests).toEqual([]);
  await Promise.all([client.wake(woken), client.cancel(cancelled)]);
  for (const runId of [woken, cancelled, await start({ conversationId: "talk", startAt: 1 })])
    expect(await resultOf(runId)).toBeDefined();
  expect(await resultOf("later")).toBeUndefined();
  await skip({ days: 1 });
  expect(await resultOf("later")).toMatchObject({ outcome: "completed" });
  await expect(start({ startAt, deadline: startAt })).rejects.toThrow(
    '"deadline" must be later than "startAt"',
  );
});

it("sleeps in a plan, beside an agent's own tool of that name", async () => {
  const own = defineTool({
    name: "sleep",
    description: "",
    input: z.object({}),
    effect: "read",
    run: () => "Own.",
  });
  const { start, skip, resultOf } = await runnerWith({ tools: [own], agent: { waits: false } });
  const tasks = [
    { id: "year", kind: "sleep", seconds: 365 * DAY },
    { id: "then", kind: "tool", tool: "sleep", dependsOn: ["year"] },
  ];
  const runId = await start({ plan: { tasks } });

  expect(await resultOf(runId)).toBeUndefined();
  await skip({ days: 365 });
  expect(await resultOf(runId)).toMatchObject({ outcome: "completed", finalOutput: [{ text: "Own." }] });
});

it("takes a recorded fork past the sleep at once, and keeps it out of the conversation", async () => {
  const { client, start, skip, resultOf, all } = await runnerWith({ script: sleepy });
  const runId = await start({ conversationId: "talk" });
  const at = (await client.events(runId)).length;
  await skip({ days: 3 });
  const fork = await client.fork(runId, { at, tools: "recorded" });

  expect((await resultOf(fork.runId)).finalOutput).toMatchObject([{ text: "Awake." }]);
  expect((await all(fork.runId, "lock.requested")).map(({ resource }) => resource)).toEqual([
    `inherited:${fork.runId}`,
  ]);
});

it("ends no later sleep for a wake that is sent again", async () => {
  const { client, start, skip } = await runnerWith({
    script: [SLEEP, call("sleep", { seconds: 500 }), "Done."],
  });
  const runId = await start();
  const [{ data }] = (await client.events(runId)).filter(({ type }) => type === "wait.started");
  for (const _ of [1, 2]) {
    await client.wake(runId, { callIds: [data.callId] });
    await skip({ seconds: 1 });
  }
  expect((await client.get(runId)).waiting).toMatchObject([{ for: "sleep" }]);
});
