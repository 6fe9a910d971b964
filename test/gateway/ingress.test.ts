import { headers } from "nats";
import { expect, it, vi } from "vitest";
import { MAX_INPUT_BYTES, Rejection } from "../../packages/contracts/src/index.ts";
import { UnavailableError } from "../../packages/runtime/src/index.ts";
import { range } from "./gateway.fixture.ts";
import { eventually, installation } from "./nats.fixture.ts";

const input = (runId, more?) => ({ runId, userId: "ann", request: "Refund order 7.", ...more });
const runIds = async (client) => (await client.list({ limit: 1000 })).runs.map(({ runId }) => runId).sort();

it("runs an input once, however often it comes, by HTTP or NATS", async () => {
  const { outsider, client, another } = await installation();
  await another();
  const rejected = await outsider.read("SURETY_REJECTED");
  const { runId: _, ...data } = input("");
  const envelope = { specversion: "1.0", source: "/shop", id: "order-7", type: "shop.refund" };
  const copies = [
    input("r1"),
    '\ufeff{"request":"Refund order 7.",\r\n"user_id":"ann","run_id":"r1","budget":null}',
    { ...envelope, data },
    { ...envelope, type: null, subject: null, data },
    { ...envelope, data_base64: Buffer.from(JSON.stringify(data)).toString("base64") },
  ];
  await Promise.all([...copies, ...copies].map((copy) => outsider.publish(copy)));
  await client.submit(input("r1"));

  await eventually(outsider.inputsLeft).toBe(0);
  expect(await runIds(client)).toEqual([expect.stringMatching(/^ce-[\da-f]{32}$/), "r1"]);
  expect(rejected).toEqual([]);
});

it("rejects each bad input with the field named, and takes the good one behind them", async () => {
  const { outsider, client } = await installation();
  await client.submit(input("taken"));
  const rejected = await outsider.read("SURETY_REJECTED");
  const bad = [
    ["{", "not JSON"],
    ["", "not JSON"],
    [[], "expected object"],
    [input(undefined), '"runId" is missing'],
    [input("a", { userId: null }), '"userId" is missing'],
    [input("b", { budget: { max_token: 1 } }), 'unknown field "budget.max_token"'],
    [input("c", { workspaceId: "acme" }), '"workspaceId"'],
    [input("d", { agentId: "nobody" }), '"nobody"'],
    [input("e", { userId: "a\0b" }), '"userId"'],
    [input("taken", { request: "Other" }), "taken by another input"],
    [{ specversion: "1.0", source: "/shop", data: input("f") }, '"id" is missing'],
  ].map(([body, named]) => [typeof body === "string" ? body : JSON.stringify(body), named]);
  for (const [body] of bad) await outsider.publish(body);
  await outsider.publish(input("huge", { request: "\0".repeat(MAX_INPUT_BYTES / 5) }));
  await outsider.publish(input("lost"), "nowhere");
  await outsider.publish(input("good"));

  await eventually(() => rejected.length).toBe(bad.length + 2);
  await eventually(() => runIds(client)).toEqual(["good", "taken"]);
  for (const [body, named] of bad)
    expect(rejected.find(({ original }) => original === body).detail).toContain(named);
  expect(rejected.find(({ code }) => code === "too_large")).toMatchObject({ runId: "huge", truncated: true });
  expect(rejected.find(({ detail }) => detail.includes("CloudEvent:"))).toMatchObject({ runId: "f" });
  expect(rejected.find(({ runId }) => runId === "lost")).toMatchObject({
    natsSubject: "surety.v1.rejected.nowhere",
    code: "unknown_workspace",
  });
  for (const { natsSubject: _, ...rejection } of rejected) Rejection.parse(rejection);
});

it("takes what was published while no gateway was up, a conversation's turns in their order", async () => {
  const { outsider, stop, another } = await installation();
  await stop();
  const turns = range(10, 99).map((n) => `r${n}`);
  for (const runId of turns) await outsider.publish(input(runId, { conversationId: "chat" }));
  const { client } = await another();

  await eventually(outsider.inputsLeft).toBe(0);
  expect((await client.list()).runs.map(({ runId }) => runId).reverse()).toEqual(turns);
});

it("keeps an input through an outage of the store, and runs it once though its commit's reply was lost", async () => {
  const { outsider, store, client } = await installation();
  const rejected = await outsider.read("SURETY_REJECTED");
  const commit = store.log.commit.bind(store.log);
  const away = vi.spyOn(store.log, "commit").mockImplementation(async (appends) => {
    await commit(appends);
    throw new UnavailableError("the connection dropped");
  });
  await outsider.publish(input("r1"));
  await eventually(() => away.mock.calls.length).toBeGreaterThan(4);
  expect(await outsider.inputsLeft()).toBe(1);
  away.mockRestore();

  await eventually(outsider.inputsLeft).toBe(0);
  expect([await runIds(client), rejected]).toEqual([["r1"], []]);
});

it("does not let one workspace's Nats-Msg-Id swallow another's input", async () => {
  const { outsider, keyFor, clientOf } = await installation();
  const acme = clientOf(await keyFor("acme", "read"));
  await outsider.publish(input("r1"), "default", { msgID: "r1" });
  await eventually(async () => (await outsider.publish(input("r1"), "acme", { msgID: "r1" })).duplicate).toBe(
    false,
  );
  await eventually(() => runIds(acme)).toEqual(["r1"]);
});

it("records the caller's trace context from a header or a CloudEvent, and ignores a broken one", async () => {
  const { outsider, client, send } = await installation();
  const traceparent = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
  const traced = headers();
  traced.set("traceparent", traceparent);
  await outsider.publish(input("header"), "default", { headers: traced });
  await outsider.publish({ specversion: "1.0", source: "/shop", id: "1", traceparent, data: input("event") });
  const untraced = { specversion: "1.0", source: "/shop", id: "2", traceparent: null, data: input("null") };
  await outsider.publish(untraced, "default", { headers: traced });
  await send("POST /v1/runs", { json: input("http"), headers: { traceparent } });
  await send("POST /v1/runs", {
    json: input("broken"),
    headers: { traceparent: traceparent.replaceAll("a", "0") },
  });
  await eventually(outsider.inputsLeft).toBe(0);

  const recorded = ["header", "event", "null", "http", "broken"].map(
    async (id) => (await client.events(id))[0].data.traceparent,
  );
  expect(await Promise.all(recorded)).toEqual([...Array(4).fill(traceparent), undefined]);
});
