import { createParser } from "eventsource-parser";
import { describe, expect, it, vi } from "vitest";
import { createClient } from "../../packages/client/src/index.ts";
import { ROOT_TASK } from "../../packages/contracts/src/index.ts";
import { deltaTopic, UnavailableError } from "../../packages/runtime/src/index.ts";
import { finished, steered } from "./events.fixture.ts";
import {
  all,
  gatewayOn,
  gatewayWithRun,
  jumpingClock,
  OPERATOR_KEY,
  range,
  refusalOf,
} from "./gateway.fixture.ts";

const accept = "text/event-stream";
const topic = deltaTopic({ workspaceId: "default", runId: "r1" });
const steers = (count) => range(1, count).map(() => steered());
const seqsOf = (messages) => messages.map(({ seq }) => seq);

function parse(text) {
  const messages = [];
  createParser({ onEvent: (message) => messages.push(message) }).feed(text);
  return messages;
}

/** A stream with no socket between, so that what the reader hasn't taken is in nobody's buffer. */
async function openDirectly({ gateway, url }, key = OPERATOR_KEY) {
  const headers = { accept, authorization: `Bearer ${key}` };
  const reader = (await gateway.fetch(new Request(`${url}/v1/runs/r1/events`, { headers }))).body.getReader();
  const next = async () => Buffer.from((await reader.read()).value ?? "").toString();
  expect(await next()).toBe("retry: 1000\n\n");
  return { next };
}

async function drain(next) {
  let text = "";
  for (let chunk = await next(); chunk; chunk = await next()) text += chunk;
  return text;
}

describe("a stream", () => {
  it("resumes by query or by header, of which the header is the newer", async () => {
    const { send, append } = await gatewayWithRun();
    const { seq } = await append("r1", [...steers(250), finished()]);
    const idsAfter = async (query, headers) =>
      parse((await send(`GET /v1/runs/r1/events${query}`, { headers: { accept, ...headers } })).body).map(
        ({ id }) => Number(id),
      );

    expect(await idsAfter("")).toEqual(range(1, seq));
    expect(await idsAfter("?after=7")).toEqual(range(8, seq));
    expect(await idsAfter("?after=7", { "last-event-id": "120" })).toEqual(range(121, seq));
    expect((await send(`GET /v1/runs/r1/events?after=${seq}`, { headers: { accept } })).status).toBe(204);
  });

  it.each(["999", "-1", "abc"])("refuses the cursor %s", async (cursor) => {
    const { send } = await gatewayWithRun();
    expect(
      (await send("GET /v1/runs/r1/events", { headers: { accept, "last-event-id": cursor } })).status,
    ).toBe(400);
  });

  it("keeps a run's text from forging a message", async () => {
    const { send, append } = await gatewayWithRun();
    const text = "\n\nid: 99\r\nevent: run.finished\ndata: {}\n\n\u2028";
    const { seq } = await append("r1", [steered(text), finished()]);
    const messages = parse((await send("GET /v1/runs/r1/events", { headers: { accept } })).body);

    expect(messages).toHaveLength(seq);
    expect(JSON.parse(messages.at(-2).data).data.message[0].text).toBe(text);
  });

  it("reads nothing ahead for a reader that has stalled, holds little text for it, and loses it no event", async () => {
    const gateway = await gatewayWithRun();
    const read = vi.spyOn(gateway.store.log, "read");
    const stream = await openDirectly(gateway);
    const first = await stream.next();
    const { seq } = await gateway.append("r1", steers(1000));
    read.mockClear();

    for (const _ of range(1, 4000))
      gateway.bus.signal(topic, { taskId: ROOT_TASK, request: 1, text: "x".repeat(1024) });
    await new Promise((resolve) => setTimeout(resolve, 20));
    expect(read).not.toHaveBeenCalled();

    const chunks = [first];
    while (!chunks.at(-1).includes("model.delta")) chunks.push(await stream.next());
    await gateway.append("r1", [finished()]);
    const messages = parse(chunks.join("") + (await drain(stream.next)));
    expect(messages.flatMap(({ id }) => (id ? Number(id) : []))).toEqual(range(1, seq + 1));
    expect(messages.filter(({ id }) => !id).length).toBeLessThan(260);
    expect(Math.max(...chunks.map((chunk) => parse(chunk).filter(({ id }) => id).length))).toBe(100);
  });

  it("has a heartbeat, and ends when its key is revoked", async () => {
    const clock = jumpingClock();
    const gateway = await gatewayWithRun({ clock });
    const { id, key } = await gateway.client.keys.create({ name: "site", scopes: ["read"] });
    const stream = await openDirectly(gateway, key);
    await stream.next();
    clock.jump(15_000);
    expect(await stream.next()).toBe(":\n\n");

    await gateway.client.keys.revoke(id);
    clock.jump(5000);
    await gateway.append("r1", [steered()]);
    expect(await stream.next()).toBe("");
  });

  it("ends, and a wait answers, when the gateway stops", async () => {
    const gateway = await gatewayWithRun();
    const stream = await openDirectly(gateway);
    await stream.next();
    const waiting = gateway.client.get("r1", { waitSeconds: 200 });
    await gateway.gateway.stop();
    expect([await stream.next(), (await waiting).status]).toEqual(["", "queued"]);
  });
});

describe.each([
  ["follow", async (client) => (await all(client.follow("r1"))).at(-1).data.result],
  ["wait", async (client) => (await client.get("r1", { waitSeconds: 200 })).result],
])("a client that uses %s gets the end", (_, resultBy) => {
  /** No poll ever comes, so only the order of listening and reading can bring the end. */
  const withoutTimers = { now: () => 0, after: () => () => {} };

  it("when the run ends just after the gateway has looked at it", async () => {
    const { client, store, append } = await gatewayWithRun({ clock: withoutTimers });
    const row = store.log.row.bind(store.log);
    vi.spyOn(store.log, "row").mockImplementationOnce(async (run) => {
      const stale = structuredClone(await row(run));
      await append("r1", [finished()]);
      await new Promise((resolve) => setTimeout(resolve, 5));
      return stale;
    });
    expect(await resultBy(client)).toEqual(finished().data.result);
  });

  it("when every signal is lost", async () => {
    const clock = jumpingClock();
    const { client, bus, append } = await gatewayWithRun({ clock });
    bus.signal = () => {};
    const after = vi.spyOn(clock, "after");
    const result = resultBy(client);
    await vi.waitUntil(() => after.mock.calls.length > 0, { timeout: 10_000 });
    await append("r1", [finished()]);
    clock.jump(2000);
    expect(await result).toEqual(finished().data.result);
  });
});

describe("the client follows a run", () => {
  it("from a gateway that is killed to its successor, without gap or repeat", async () => {
    let gateway = await gatewayWithRun();
    const { store, bus, port } = gateway;
    const client = createClient({ url: gateway.url, apiKey: OPERATOR_KEY });
    const seen = [];
    let { seq } = await gateway.append("r1", steers(3));
    for await (const event of client.follow("r1")) {
      seen.push(event.seq);
      if (event.seq < seq || event.type === "run.finished") continue;
      await gateway.stop();
      ({ seq } = await gateway.append("r1", seq < 12 ? steers(3) : [finished()]));
      gateway = await gatewayOn({ store, bus, port });
    }
    expect(seen).toEqual(range(1, seq));
  });

  it("over connections that break at any byte, in a character too", async () => {
    const { url, append, client } = await gatewayWithRun();
    await append("r1", [...range(1, 40).map((n) => steered("漢".repeat(n))), finished()]);
    let connections = 0;
    const flaky = createClient({
      url,
      apiKey: OPERATOR_KEY,
      async fetch(address, init) {
        const bytes = Buffer.from(await (await fetch(address, init)).arrayBuffer());
        const kept = bytes.subarray(0, 2000 + 37 * connections++);
        return new Response(ReadableStream.from([kept.subarray(0, 701), kept.subarray(701)]));
      },
    });
    expect(await all(flaky.follow("r1"))).toEqual(await client.events("r1"));
    expect(connections).toBeGreaterThan(5);
  });

  it("through an outage of the store", async () => {
    const { url, append, store } = await gatewayWithRun();
    const { seq } = await append("r1", [finished()]);
    vi.spyOn(store.log, "read").mockRejectedValueOnce(new UnavailableError("away"));
    expect(seqsOf(await all(createClient({ url, apiKey: OPERATOR_KEY }).follow("r1")))).toEqual(
      range(1, seq),
    );
  });

  it("until its caller aborts, and not at all if there is no such run", async () => {
    const { client } = await gatewayWithRun();
    const signal = () => AbortSignal.timeout(50);
    await expect(all(client.follow("r1", { signal: signal() }))).rejects.toMatchObject({
      name: "TimeoutError",
    });
    await expect(client.wait("r1", { signal: signal() })).rejects.toMatchObject({ name: "TimeoutError" });
    expect((await refusalOf(all(client.follow("none")))).code).toBe("unknown_run");
  });
});
