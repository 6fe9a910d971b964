import { describe, expect, it } from "vitest";
import { memoryStore } from "../../packages/adapters/src/index.ts";
import { freshStore } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { artifactOf, systemClock } from "../../packages/runtime/src/index.ts";
import { ROUTES } from "../../services/gateway/src/routes/index.ts";
import { asking, awaitingApproval, finished } from "./events.fixture.ts";
import { gatewayOn, jumpingClock, refusalOf } from "./gateway.fixture.ts";

const SECRET = "only-for-ann";
const file = artifactOf(`${SECRET} file`, { mediaType: "text/plain" });
const APPROVED = {
  type: "tool-refund",
  state: "approval-responded",
  approval: { id: "open.c1", approved: true },
};
const RESUMED = { interruptId: "open.c1", status: "resolved", payload: { approved: true } };

/**
 * The routes that a conversation token may use, aimed at ann's conversation in acme: a body that works, and the
 * statuses for a token of another conversation, user and workspace. Every other route must refuse all tokens.
 */
const WALK = {
  submitRun: {
    json: { request: "Hi", conversationId: "c", userId: "ann", workspaceId: "acme" },
    others: [403, 403, 403],
  },
  getRun: { others: [404, 404, 404] },
  readEvents: { others: [404, 404, 404] },
  sendMessage: { json: { message: "Hi" }, others: [404, 404, 404] },
  cancelRun: { others: [404, 404, 404] },
  decideApproval: { json: { decision: "approve" }, others: [404, 404, 404] },
  downloadArtifact: { others: [404, 404, 404] },
  readTranscript: { others: [403, 200, 200] },
  cancelConversation: { others: [403, 200, 200] },
  resumeChat: { others: [403, 204, 204] },
  chat: {
    json: { id: "c", messages: [{ id: "m", role: "assistant", parts: [APPROVED] }] },
    others: [403, 404, 404],
  },
  runAgUi: { json: { threadId: "c", runId: "r", messages: [], resume: [RESUMED] }, others: [403, 404, 404] },
};

/** Ann's conversation has a turn that delivered a file, and one that waits for her answer and her approval. */
async function annsConversation(options?) {
  const gateway = await gatewayOn(options);
  const owner = gateway.clientOf(await gateway.keyFor("acme", "submit", "read"));
  await owner.artifacts.upload(file.content, file.ref);
  for (const runId of ["done", "open"]) await owner.submit({ runId, request: SECRET, conversationId: "c" });
  await gateway.append("acme/done", [finished({ deliverables: [file.ref] })]);
  const [requested, approval] = awaitingApproval("open", "c1");
  const hers = { ...approval, data: { ...approval.data, approver: "user" } };
  await gateway.append("acme/open", [requested, hers, ...asking("c2", SECRET)]);

  const params = { runId: "open", approvalId: "open.c1", conversationId: "c", sha256: file.ref.sha256 };
  return {
    ...gateway,
    owner,
    tokenFor: async (id = "c", userId = "ann", minter = owner) =>
      (await minter.conversations.createToken(id, { userId })).token,
    visit({ name, method, path }, key, query = "") {
      const line = `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, (_, id) => params[id] ?? "1")}${query}`;
      return gateway.request(line, { key, json: WALK[name]?.json });
    },
    holdings: () => Promise.all([owner.list(), owner.events("open")]),
  };
}

it.each(["memory", "Postgres"])(
  "keeps other conversations, users and workspaces out of every route, in %s",
  async (kind) => {
    const ann = await annsConversation({
      store: kind === "Postgres" ? (await freshStore()).store : undefined,
    });
    const elsewhere = ann.clientOf(await ann.keyFor("other", "submit", "read"));
    // Fresh for each route, since there are more routes than a token may ask for in a second.
    const others = async () => [
      await ann.tokenFor("d"),
      await ann.tokenFor("c", "bob"),
      await ann.tokenFor("c", "ann", elsewhere),
    ];
    const before = await ann.holdings();

    for (const route of ROUTES) {
      const replies = await Promise.all((await others()).map((token) => ann.visit(route, token)));
      expect(
        replies.map(({ status }) => status),
        route.name,
      ).toEqual(WALK[route.name]?.others ?? [403, 403, 403]);
      for (const reply of replies) expect(await reply.text(), route.name).not.toContain(SECRET);
    }
    const bob = await ann.tokenFor("c", "bob");
    for (const route of ROUTES.filter(({ path }) => /conversations|chat|ag-ui/.test(path)))
      expect((await ann.visit(route, bob, "?userId=ann")).status, route.name).toBe(403);
    expect((await ann.send("GET /v1/conversations/c/messages?after=done.0", { key: bob })).status).toBe(400);
    expect(await ann.holdings()).toEqual(before);
  },
);

it.each(ROUTES)("opens $name to its holder only if that is listed", async (route) => {
  const ann = await annsConversation();
  const reply = await ann.visit(route, await ann.tokenFor());
  await reply.body?.cancel();
  expect(WALK[route.name] ? reply.ok : reply.status === 403).toBe(true);
});

describe("a conversation token", () => {
  const input = { request: "Hi" };

  it("chooses nothing of a run but its text, and not its id", async () => {
    const { send, client } = await gatewayOn();
    const { token: key } = await client.conversations.createToken("c", {
      userId: "ann",
      labels: { plan: "pro" },
    });
    const choices = { userId: "bob", agentId: "support", context: {}, labels: {}, contract: {}, budget: {} };
    for (const [name, value] of Object.entries(choices))
      expect((await send("POST /v1/runs", { key, json: { ...input, [name]: value } })).status, name).toBe(
        403,
      );
    const attached = { request: [{ type: "artifact", artifact: file.ref }] };
    expect((await send("POST /v1/runs", { key, json: attached })).body.detail).toContain("only text");

    const submit = () => send("POST /v1/runs", { key, json: { ...input, runId: "order-7" } });
    expect([(await submit()).status, (await submit()).status]).toEqual([202, 200]);
    expect((await client.list()).runs).toMatchObject([
      { runId: expect.stringMatching(/^chat-/), userId: "ann", conversationId: "c", labels: { plan: "pro" } },
    ]);
  });

  it("sees of a run what a browser token does", async () => {
    const ann = await annsConversation();
    const { body } = await ann.send("GET /v1/runs/open/events", { key: await ann.tokenFor() });
    expect(body.events.map(({ type }) => type)).toEqual(["input.requested"]);
  });

  it("expires, ends with its key, and is not taken from a URL", async () => {
    const clock = jumpingClock();
    const { client, clientOf, send } = await gatewayOn({ clock });
    const { id, key } = await client.keys.create({ name: "site", scopes: ["submit", "read"] });
    const mint = (expiresInSeconds?) =>
      clientOf(key).conversations.createToken("c", { userId: "ann", expiresInSeconds });
    const tokens = [(await mint(60)).token, (await mint()).token];
    const read = "GET /v1/conversations/c/messages";
    const statuses = () =>
      Promise.all(tokens.map(async (token) => (await send(read, { key: token })).status));

    expect((await send(`${read}?token=${tokens[1]}`, { key: null })).status).toBe(401);
    clock.jump(61_000);
    expect(await statuses()).toEqual([401, 200]);
    await client.keys.revoke(id);
    expect(await statuses()).toEqual([401, 401]);
  });

  it("sends 60 messages a minute, however often it is renewed, and can still cancel", async () => {
    const { send, client } = await gatewayOn();
    const statuses = [];
    let key;
    for (let n = 0; n <= 60; n++) {
      ({ token: key } = await client.conversations.createToken("c", { userId: "ann" }));
      statuses.push((await send("POST /v1/runs", { key, json: { ...input, runId: "same" } })).status);
    }
    expect(statuses.slice(-2)).toEqual([200, 429]);
    expect((await send("POST /v1/conversations/c/cancel", { key })).body.runIds).toHaveLength(1);
  });

  it("needs format 2", async () => {
    const { client } = await gatewayOn({ store: memoryStore(systemClock, () => 1) });
    const refusal = await refusalOf(client.conversations.createToken("c", { userId: "ann" }));
    expect(refusal.code).toBe("upgrade_unfinished");
  });
});
