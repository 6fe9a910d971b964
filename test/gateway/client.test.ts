import { describe, expect, it } from "vitest";
import { createClient } from "../../packages/client/src/index.ts";
import { AGENT, gatewayOn, gatewayWithRun, OPERATOR_KEY, refusalOf } from "./gateway.fixture.ts";

/** The first request takes effect, and its reply never arrives. */
function losingOneReply(url) {
  let lost = false;
  return createClient({
    url,
    apiKey: OPERATOR_KEY,
    async fetch(address, init) {
      const reply = await fetch(address, init);
      if (lost) return reply;
      lost = true;
      throw new TypeError("fetch failed");
    },
  });
}

describe("when a reply is lost, the client", () => {
  it("submits again, and starts no second run", async () => {
    const { url, client } = await gatewayOn();
    const { runId } = await losingOneReply(url).submit({ request: "Hi" });
    expect((await client.list()).runs).toMatchObject([{ runId }]);
  });

  it("says so rather than send a message twice", async () => {
    const { url, client } = await gatewayWithRun();
    expect((await refusalOf(losingOneReply(url).message("r1", "Hi"))).code).toBe("unreachable");
    expect((await client.events("r1")).filter(({ type }) => type === "message.received")).toHaveLength(1);
  });
});

it("works behind a proxy's path, with a key that was saved with a line break", async () => {
  const { url } = await gatewayOn();
  const client = createClient({
    url: `${url}/surety/`,
    apiKey: `${OPERATOR_KEY}\r\n`,
    fetch: (address, init) => fetch(address.replace("/surety/v1/", "/v1/"), init),
  });
  expect(await client.whoami()).toMatchObject({ operator: true });
});

it("keeps an id from naming another route", async () => {
  const { client } = await gatewayWithRun();
  for (const id of ["..", "../keys", "r1/events", "r1?wait=1"])
    expect((await refusalOf(client.get(id))).code).toMatch(/invalid_input|not_found/);
});

it("tells a gateway that is down, and a server that is none, in one line", async () => {
  const { client, stop, url } = await gatewayOn();
  await stop();
  const other = createClient({
    url,
    apiKey: "k",
    fetch: async () => new Response("<html>", { status: 404 }),
  });

  expect((await refusalOf(client.whoami())).message).toMatch(
    /^No gateway answers at http:\/\/127.0.0.1:\d+ \(.*Check the URL.*$/,
  );
  expect((await refusalOf(other.whoami())).code).toBe("bad_reply");
  expect(() => createClient({ url: "localhost:8080", apiKey: "k" })).toThrow("http://host:port");
});

it("publishes, activates and retires agents", async () => {
  const { client } = await gatewayWithRun();
  const second = { ...AGENT, version: "2", instructions: "Help more." };
  expect(await client.agents.publish([second])).toEqual([
    { id: "support", version: "2", status: "published", active: false },
  ]);
  expect(await refusalOf(client.agents.publish([{ ...second, instructions: "Other." }]))).toMatchObject({
    status: 409,
  });

  await client.agents.activate(second);
  const { runId } = await client.submit({ request: "Hi" });
  expect((await client.get(runId)).agent.version).toBe("2");
  expect((await refusalOf(client.agents.retire(AGENT))).message).toContain("default/r1");
  expect(await client.agents.list("support")).toMatchObject([{ active: false }, { active: true }]);
  expect((await client.agents.changes("support")).at(-1)).toMatchObject({
    action: "activated",
    by: "operator",
  });
});

it("leaves agents alone when the config has its own loader", async () => {
  const { client } = await gatewayOn({ catalog: undefined });
  expect((await refusalOf(client.agents.list())).code).toBe("own_loader");
});

it("lists and deletes memories", async () => {
  const { client, append } = await gatewayWithRun();
  const memory = (id, userId, at) => ({
    id,
    userId,
    at,
    text: `Likes ${id}`,
    workspaceId: "default",
    runId: "r1",
    callId: "c1",
  });
  const events = [{ type: "baseline.recorded", data: {} }];
  await append("r1", events, {
    memories: [memory("tea", "ann", 1), memory("jam", "bob", 2), memory("r1/@2", "ann", 3)],
  });

  expect(await client.memories.list({ userId: "ann", limit: 1 })).toMatchObject({
    memories: [{ id: "r1/@2" }],
    next: "r1/@2",
  });
  await client.memories.delete("r1/@2");
  expect((await client.memories.list()).memories.map(({ id }) => id)).toEqual(["jam", "tea"]);
});

it("creates a workspace once, and those of the config at the start", async () => {
  const { client, send } = await gatewayOn({ workspaces: ["shop"] });
  const create = async () => (await send("POST /v1/workspaces", { json: { id: "acme" } })).status;
  expect([await create(), await create()]).toEqual([201, 200]);
  expect((await client.workspaces.list()).map(({ id }) => id).sort()).toEqual(["acme", "default", "shop"]);
  expect((await refusalOf(client.keys.list("none"))).message).toContain("Create it first");
});
