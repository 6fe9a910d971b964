import { describe, expect, it } from "vitest";
import { freshStore } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { createClient } from "../../packages/client/src/index.ts";
import { artifactOf, SCOPES, sha256 } from "../../packages/runtime/src/index.ts";
import { ROUTES } from "../../services/gateway/src/routes/index.ts";
import { asked } from "../replay/request.fixture.ts";
import { asleep, awaitingApproval, finished, leftUnknown } from "./events.fixture.ts";
import {
  AGENT,
  gatewayOn,
  gatewayWithRun,
  jumpingClock,
  OPERATOR_KEY,
  refusalOf,
} from "./gateway.fixture.ts";

const SECRET = "acme-only";
/** Never called: these gateways are passive. */
const RECEIVER = "https://receiver.invalid/";
const file = artifactOf(`${SECRET} file`, { mediaType: "text/plain" });
const CONTINUED = { id: "m", role: "assistant", parts: [] };

/**
 * For each route: who may use it, a body that works, and what another workspace's key gets for aiming it at acme.
 * It is written out here, and not read from the routes, so that a changed or a new one fails until it is reviewed.
 */
const WALK = {
  submitRun: { by: ["submit"], json: { request: "Hi", attachments: [file.ref] }, stranger: 400 },
  preflight: { by: ["submit"], json: { request: "Hi", attachments: [file.ref] }, stranger: 400 },
  listRuns: { by: ["read"], stranger: 200 },
  getRun: { by: ["read", "token"], stranger: 404 },
  readEvents: { by: ["read", "token"], stranger: 404 },
  getEvent: { by: ["read"], stranger: 404 },
  sendMessage: { by: ["submit"], json: { message: "Hi" }, stranger: 404 },
  sendSignal: { by: ["submit"], json: { id: "s1", name: "paid" }, stranger: 404 },
  wakeRun: { by: ["submit"], stranger: 404 },
  cancelRun: { by: ["submit"], stranger: 404 },
  resolveEffect: { by: ["approve"], json: { outcome: "done" }, stranger: 404 },
  forkRun: { by: ["submit+read"], json: { at: 1 }, stranger: 404 },
  getRequest: { by: ["read"], stranger: 404 },
  createToken: { by: ["read"], stranger: 404 },
  createConversationToken: { by: ["submit+read"], json: { userId: "ann" }, stranger: 201 },
  readTranscript: { by: ["read"], stranger: 200 },
  cancelConversation: { by: ["submit"], stranger: 200 },
  chat: { by: ["submit+read"], json: { id: "c", messages: [CONTINUED] }, stranger: 400 },
  resumeChat: { by: ["read"], stranger: 204 },
  runAgUi: { by: ["submit+read"], json: { threadId: "c", runId: "r", messages: [] }, stranger: 200 },
  listApprovals: { by: ["read", "approve"], stranger: 200 },
  decideApproval: { by: ["approve"], json: { decision: "approve" }, stranger: 404 },
  uploadArtifact: { by: ["submit"], json: "mine", stranger: 201 },
  downloadArtifact: { by: ["read", "token"], stranger: 404 },
  listMemories: { by: ["read"], stranger: 200 },
  deleteMemory: { by: ["admin"], stranger: 404 },
  listSchedules: { by: ["read"], stranger: 200 },
  putSchedule: {
    by: ["submit"],
    json: { cron: "@yearly", input: { request: "Hi", attachments: [file.ref] } },
    stranger: 400,
  },
  getSchedule: { by: ["read"], stranger: 404 },
  deleteSchedule: { by: ["submit"], stranger: 404 },
  pauseSchedule: { by: ["submit"], stranger: 404 },
  resumeSchedule: { by: ["submit"], stranger: 404 },
  listWebhooks: { by: ["admin"], stranger: 200 },
  createWebhook: { by: ["admin+read"], json: { url: RECEIVER, events: ["run.finished"] }, stranger: 201 },
  getWebhook: { by: ["admin"], stranger: 404 },
  deleteWebhook: { by: ["admin"], stranger: 404 },
  rotateWebhookSecret: { by: ["admin"], stranger: 404 },
  listDeliveries: { by: ["admin"], stranger: 404 },
  resendDelivery: { by: ["admin"], stranger: 404 },
  whoami: { by: SCOPES, stranger: 200 },
  listActiveAgents: { by: SCOPES, stranger: 200 },
  listKeys: { by: ["admin"], query: "?workspaceId=acme", stranger: 403 },
  createKey: { by: ["admin"], json: { name: "n", scopes: ["admin"], workspaceId: "acme" }, stranger: 403 },
  revokeKey: { by: ["admin"], stranger: 404 },
  getUsage: { by: ["read"], query: "?groupBy=label.mark", stranger: 200 },
  eraseUser: { by: ["admin"], stranger: 200 },
  listWorkspaces: { by: [], stranger: 403 },
  createWorkspace: { by: [], json: { id: "new" }, stranger: 403 },
  listAgents: { by: [], stranger: 403 },
  publishAgents: { by: [], json: { agents: [AGENT] }, stranger: 403 },
  activateAgent: { by: [], json: { version: "1" }, stranger: 403 },
  retireAgent: { by: [], json: { version: "1" }, stranger: 403 },
  listAgentChanges: { by: [], stranger: 403 },
};

/** Their replies end only with the turn. */
const STREAMED = ["chat", "resumeChat", "runAgUi"];

/** The workspace acme with one of everything, each marked. */
async function acmeOn(store?) {
  const gateway = await gatewayOn({
    store,
    passive: true,
    webhookHosts: [{ hostname: "receiver.invalid", subdomains: false }],
  });
  const owner = await gateway.keyFor("acme", ...SCOPES);
  const client = gateway.clientOf(owner);
  const runId = `${SECRET}-run`;
  await client.artifacts.upload(file.content, file.ref);
  await client.submit({
    runId,
    request: SECRET,
    conversationId: "c",
    labels: { mark: SECRET },
    attachments: [file.ref],
  });
  await client.schedules.put("nightly", { cron: "@yearly", input: { request: SECRET } });
  const { id: webhookId } = await client.webhooks.create({
    url: RECEIVER + SECRET,
    events: ["effect.unknown"],
  });
  const memory = { id: "m1", workspaceId: "acme", userId: "ann", text: SECRET, runId, callId: "c0", at: 1 };
  await gateway.append(
    `acme/${runId}`,
    [...awaitingApproval(runId, "c1"), ...leftUnknown("c2"), ...asleep("c3")],
    {
      memories: [memory],
    },
  );
  const { events, artifacts } = asked(SECRET);
  await gateway.append(`acme/${runId}`, events, { artifacts });
  const spare = await client.keys.create({ name: SECRET, scopes: ["read"] });
  const { token } = await client.tokens.create(runId);
  const ids = { runId, seq: 1, n: 1, callId: "c2", approvalId: `${runId}.c1`, sha256: file.ref.sha256 };
  const [{ id: deliveryId }] = (await client.webhooks.deliveries(webhookId)).deliveries;
  const params = {
    ...ids,
    scheduleId: "nightly",
    webhookId,
    deliveryId,
    memoryId: "m1",
    keyId: spare.id,
    agentId: AGENT.id,
    conversationId: "c",
    userId: "ann",
  };

  function visit({ name, method, path }, key, headers?) {
    const { json, query = "" } = WALK[name];
    const line = `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, (_, id) => params[id])}${query}`;
    return gateway.send(line, { key, json, headers });
  }
  const holdings = () =>
    Promise.all([
      client.list(),
      client.events(runId),
      client.memories.list(),
      client.keys.list(),
      client.schedules.list(),
      gateway.store.webhooks.list("acme"),
      client.webhooks.deliveries(webhookId),
    ]);
  return { ...gateway, owner, token, runId, visit, holdings };
}

it("walks every route that the gateway has", () => {
  expect(Object.keys(WALK).sort()).toEqual(ROUTES.map(({ name }) => name).sort());
});

it.each(["memory", "Postgres"])("lets nothing cross a workspace, in %s", async (kind) => {
  const acme = await acmeOn(kind === "Postgres" ? (await freshStore()).store : undefined);
  const stranger = await acme.keyFor("other", ...SCOPES);
  const before = await acme.holdings();

  for (const route of ROUTES) {
    for (const accept of ["application/json", "text/event-stream"]) {
      const { status, body } = await acme.visit(route, stranger, { accept });
      const needsPostgres = kind === "memory" && route.name === "eraseUser";
      expect(status, route.name).toBe(needsPostgres ? 422 : WALK[route.name].stranger);
      const headers = { accept, "surety-workspace": "acme" };
      expect((await acme.visit(route, stranger, headers)).status, route.name).toBe(403);
      if (status < 400) expect(JSON.stringify(body), route.name).not.toContain(SECRET);
    }
  }
  const { runId } = acme;
  for (const line of [`GET /v1/runs?rootRunId=${runId}`, `GET /v1/runs?userId=ann&after=${runId}`])
    expect((await acme.send(line, { key: stranger })).body).toEqual({ runs: [] });
  for (const line of [`GET /v1/approvals?runId=${runId}`, `GET /v1/runs/${runId}?wait=1`])
    expect((await acme.send(line, { key: stranger })).status).toBe(404);
  const sameId = await acme.send("POST /v1/runs", { key: stranger, json: { runId, request: "Mine" } });
  expect(sameId.status).toBe(202);
  expect(await acme.holdings()).toEqual(before);
});

it.each(ROUTES)("opens $name to its scopes and to nobody else", async (route) => {
  // Erasing needs Postgres, and a user whose runs have ended.
  const erases = route.name === "eraseUser";
  const acme = await acmeOn(erases ? (await freshStore()).store : undefined);
  const keys = { token: acme.token };
  const { by } = WALK[route.name];
  for (const holder of new Set([...SCOPES, ...by]))
    keys[holder] ??= await acme.keyFor("acme", ...holder.split("+"));
  const before = await acme.holdings();

  for (const key of [null, "surety_key_unknown"]) expect((await acme.visit(route, key)).status).toBe(401);
  for (const holder of Object.keys(keys).filter((name) => !by.includes(name)))
    expect((await acme.visit(route, keys[holder])).status, holder).toBe(403);
  expect(await acme.holdings()).toEqual(before);

  await acme.append(
    `acme/${acme.runId}`,
    erases || by.length === 0 || by.includes("token") || STREAMED.includes(route.name)
      ? [finished({ deliverables: [file.ref] })]
      : [],
  );
  for (const key of by.length > 0 ? by.map((holder) => keys[holder]) : [OPERATOR_KEY])
    expect((await acme.visit(route, key)).status).toBeLessThan(300);
});

describe("a key", () => {
  it("is stored as a hash, and stops working on every gateway once revoked", async () => {
    const one = await gatewayOn();
    const other = await gatewayOn({ store: one.store });
    const { id, key } = await one.client.keys.create({ name: "ci", scopes: ["read"] });
    expect(await other.clientOf(key).whoami()).toEqual({
      workspaceId: "default",
      userId: "ci",
      scopes: ["read"],
      operator: false,
    });
    expect(
      JSON.stringify([await one.store.tenants.findKey(sha256(key)), await one.client.keys.list()]),
    ).not.toContain(key);

    await one.client.keys.revoke(id);
    expect((await refusalOf(other.clientOf(key).whoami())).code).toBe("unauthorized");
  });

  it("can't give a scope that it lacks", async () => {
    const { clientOf, keyFor } = await gatewayOn();
    const admin = clientOf(await keyFor("acme", "admin"));
    expect((await refusalOf(admin.keys.create({ name: "n", scopes: ["approve"] }))).code).toBe("forbidden");
  });

  it("that may not read learns no result by cancelling", async () => {
    const { append, clientOf, keyFor } = await gatewayWithRun();
    await append("r1", [finished()]);
    const view = await clientOf(await keyFor("default", "submit")).cancel("r1");
    expect(view).toEqual({ runId: "r1", status: "finished", agent: { id: "support", version: "1" } });
  });

  it("is not taken from a URL", async () => {
    const { send, keyFor } = await gatewayWithRun();
    for (const key of [OPERATOR_KEY, await keyFor("default", "read")])
      expect((await send(`GET /v1/runs/r1?token=${key}`, { key: null })).status).toBe(401);
  });

  it("takes its browser tokens with it, which also expire", async () => {
    const clock = jumpingClock();
    const { client, clientOf, send } = await gatewayWithRun({ clock });
    const { id, key } = await client.keys.create({ name: "site", scopes: ["read"] });
    const brief = await clientOf(key).tokens.create("r1", { expiresInSeconds: 60 });
    const long = await clientOf(key).tokens.create("r1");
    const statuses = () =>
      Promise.all(
        [brief, long].map(
          async ({ token }) => (await send(`GET /v1/runs/r1?token=${token}`, { key: null })).status,
        ),
      );

    expect(await statuses()).toEqual([200, 200]);
    clock.jump(61_000);
    expect(await statuses()).toEqual([401, 200]);
    await client.keys.revoke(id);
    expect(await statuses()).toEqual([401, 401]);
  });
});

it("lets the operator act in a workspace that exists, and a key name its own", async () => {
  const { url, owner, runId, client } = await acmeOn();
  const clientIn = (workspaceId, apiKey = OPERATOR_KEY) => createClient({ url, apiKey, workspaceId });
  for (const key of [OPERATOR_KEY, owner])
    expect((await clientIn("acme", key).list()).runs).toMatchObject([{ runId }]);
  expect(await client.list()).toEqual({ runs: [] });
  expect((await refusalOf(clientIn("acne").submit({ request: "Hi" }))).message).toContain(
    'no workspace "acne"',
  );
  expect(() => clientIn("")).toThrow("is not a workspace's id");
});

it("shows every workspace's usage to the operator alone, and takes only whole days", async () => {
  const { client, send, owner } = await acmeOn();
  expect(await client.usage({ groupBy: "workspace" })).toMatchObject([{ workspace: "acme", runs: 1 }]);
  expect((await send("GET /v1/usage?groupBy=workspace", { key: owner })).status).toBe(403);
  for (const query of ["from=2030-02-30", "to=2030-01-01T00:00:00Z", "groupBy=label.", "after=%00"])
    expect((await send(`GET /v1/usage?${query}`)).status, query).toBe(400);
});
