import { expect, it, vi } from "vitest";
import { createClient } from "../../packages/client/src/index.ts";
import { MAX_ARTIFACT_BYTES, MAX_INPUT_BYTES, MAX_TASKS } from "../../packages/contracts/src/index.ts";
import { AGENT, gatewayOn, gatewayWithRun, OPERATOR_KEY, range } from "./gateway.fixture.ts";

const authorization = `Bearer ${OPERATOR_KEY}`;
const tasks = (count) => range(1, count).map((n) => ({ id: `t${n}`, kind: "approval", question: "Go?" }));
const inputOf = (bytes) => JSON.stringify({ request: "x".repeat(bytes - '{"request":""}'.length) });

it("takes an input of the largest size, and refuses one byte more", async () => {
  const { send } = await gatewayOn();
  expect((await send("POST /v1/runs", { body: inputOf(MAX_INPUT_BYTES) })).status).toBe(202);
  expect((await send("POST /v1/runs", { body: inputOf(MAX_INPUT_BYTES + 1) })).body).toMatchObject({
    status: 413,
    detail: expect.stringContaining("as an artifact"),
  });
});

it.each([
  ["/v1/runs", MAX_INPUT_BYTES],
  ["/v1/runs/r1/messages", MAX_INPUT_BYTES],
  ["/v1/artifacts", MAX_ARTIFACT_BYTES],
])("stops reading an endless body at %s, and reads none that declares too much", async (path, limit) => {
  const { gateway, url } = await gatewayWithRun();
  const chunk = new Uint8Array(64 * 1024);
  async function bytesRead(headers) {
    let bytes = 0;
    const pull = (controller) => ((bytes += chunk.length), controller.enqueue(chunk));
    const body = new ReadableStream({ pull }, { highWaterMark: 0 });
    const reply = await gateway.fetch(
      new Request(url + path, { method: "POST", headers, body, duplex: "half" }),
    );
    expect(reply.status).toBe(413);
    return bytes;
  }
  expect(await bytesRead({ authorization })).toBe(limit + chunk.length);
  expect(await bytesRead({ authorization, "content-length": `${limit + 1}` })).toBe(0);
});

it("takes the most tasks, and names the limit that an input passes", async () => {
  const { send, client } = await gatewayOn();
  await client.agents.publish([{ ...AGENT, version: "2", budget: { maxToolCalls: MAX_TASKS } }], {
    activate: true,
  });
  const submit = (fields) => send("POST /v1/runs", { json: { request: "Go", ...fields } });
  const attachment = { sha256: "0".repeat(64), mediaType: "text/plain", bytes: 1 };

  expect((await submit({ plan: { tasks: tasks(MAX_TASKS) } })).status).toBe(202);
  expect((await submit({ plan: { tasks: tasks(MAX_TASKS + 1) } })).body.detail).toMatch(/plan\.tasks.*2000/);
  expect((await submit({ attachments: Array(101).fill(attachment) })).body.detail).toMatch(
    /attachments.*100/,
  );
  const body = `{"request":${"[".repeat(200_000)}${"]".repeat(200_000)}}`;
  expect((await send("POST /v1/runs", { body })).body.detail).toContain("deeper than 64");
});

it("says how much too long a sentence is, with the words that the judge reads before it", async () => {
  const { client } = await gatewayOn();
  const submit = (length) => client.submit({ request: "Hi", contract: { nonGoals: ["x".repeat(length)] } });
  await expect(submit(10_000)).rejects.toThrow('"non-goal-1" by 25 characters');
  expect(await submit(9_975)).toHaveProperty("runId");
});

it("slows down one key, and the client waits as it is told", async () => {
  const { send, keyFor, url } = await gatewayOn({ limits: { requestsPerSecond: 4 } });
  const [greedy, modest] = [await keyFor("a", "read"), await keyFor("b", "read")];
  vi.useFakeTimers({ toFake: ["Date"] });
  const replies = await Promise.all(range(1, 6).map(() => send("GET /v1/runs", { key: greedy }))).finally(
    vi.useRealTimers,
  );

  const refused = replies.filter(({ status }) => status === 429);
  expect(refused.map(({ headers }) => headers.get("retry-after"))).toEqual(["1", "1"]);
  expect((await send("GET /v1/runs", { key: modest })).status).toBe(200);
  expect(await createClient({ url, apiKey: greedy }).list()).toEqual({ runs: [] });
});

it("slows down an address without a valid key, spares the database, and still serves known keys", async () => {
  const { send, keyFor, store } = await gatewayOn();
  const key = await keyFor("a", "read");
  await send("GET /v1/runs", { key });
  const lookUps = vi.spyOn(store.tenants, "findKey");
  const keyless = [
    () => send("GET /v1/runs", { key: null }),
    () => send("GET /v1/runs", { key: "surety_key_mistyped" }),
    () => send("GET /v1/schemas/RunInput.json", { key: null }),
    () => send("GET /nothing", { key: null }),
  ];

  vi.useFakeTimers({ toFake: ["Date", "setTimeout"] });
  try {
    for (const n of range(0, 99)) expect((await keyless[n % 4]()).status).not.toBe(429);
    for (const request of keyless) expect((await request()).status).toBe(429);
    expect(lookUps).toHaveBeenCalledTimes(25);
    for (const known of [key, OPERATOR_KEY])
      expect((await send("GET /v1/runs", { key: known })).status).toBe(200);
    vi.setSystemTime(Date.now() + 1001);
    expect((await keyless[0]()).status).toBe(401);
  } finally {
    vi.useRealTimers();
  }
});

it("bounds a key's open streams, and frees the place of a reader that left", async () => {
  const { request, send } = await gatewayWithRun({ limits: { openWatches: 1 } });
  const headers = { accept: "text/event-stream" };
  expect((await send("GET /v1/runs/none/events", { headers })).status).toBe(404);
  const stream = await request("GET /v1/runs/r1/events", { headers });
  const wait = async () => (await send("GET /v1/runs/r1?wait=0.01")).status;

  expect([stream.status, await wait()]).toEqual([200, 429]);
  await stream.body.cancel();
  await expect.poll(wait, { timeout: 10_000 }).toBe(200);
});

it("bounds a key's uploads in flight", async () => {
  const { gateway, send, url } = await gatewayOn({ limits: { uploadsAtOnce: 1 } });
  let upload;
  const body = new ReadableStream({ start: (controller) => (upload = controller) });
  const init = { method: "POST", headers: { authorization }, body, duplex: "half" };
  const slow = gateway.fetch(new Request(`${url}/v1/artifacts`, init));

  expect((await send("POST /v1/artifacts", { body: "next" })).status).toBe(429);
  upload.error(new Error("the sender left"));
  expect((await slow).status).toBe(400);
  expect((await send("POST /v1/artifacts", { body: "next" })).status).toBe(201);
});
