import { describe, expect, it } from "vitest";
import { UnavailableError } from "../../packages/runtime/src/index.ts";
import { asking, finished, leftUnknown, steered } from "./events.fixture.ts";
import { AGENT, gatewayOn, gatewayWithRun, range, refusalOf } from "./gateway.fixture.ts";

describe("submitting", () => {
  it("commits the run and posts its work before it answers", async () => {
    const { send, client, bus } = await gatewayOn();
    const { status, headers, body } = await send("POST /v1/runs", { json: { request: "Hello" } });

    expect([status, headers.get("location")]).toEqual([202, `/v1/runs/${body.runId}`]);
    expect(await client.get(body.runId)).toMatchObject({ status: "queued", agent: { id: "support" } });
    expect((await client.events(body.runId))[0]).toMatchObject({
      seq: 1,
      type: "run.accepted",
      data: { userId: "operator", request: [{ type: "text", text: "Hello" }] },
    });
    expect(await bus.depth("planner")).toBe(1);
  });

  it("starts one run for the same input, however it is spelt and however many race", async () => {
    const { send, client } = await gatewayOn();
    const spellings = [
      '{"runId":"r1","request":"你好","deadline":4102444800,"budget":{"maxTokens":9}}',
      '\ufeff{\r\n"budget":{"max_tokens":9},"run_id":"r1","locale":null,\r\n"request":[{"type":"text","text":"你好"}],"deadline":"2100-01-01T00:00:00Z"}',
    ];
    const replies = await Promise.all(
      [...spellings, ...spellings].map((body) => send("POST /v1/runs", { body })),
    );

    expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 200, 200, 202]);
    expect((await client.list()).runs).toHaveLength(1);
  });

  it("refuses another input under a taken id", async () => {
    const { client } = await gatewayWithRun();
    expect(await refusalOf(client.submit({ runId: "r1", request: "Other" }))).toMatchObject({
      status: 409,
      code: "run_conflict",
    });
  });

  it("still knows a repeated input after its agent is retired", async () => {
    const { client, append } = await gatewayWithRun();
    await append("r1", [finished()]);
    await client.agents.retire(AGENT);
    expect(await client.submit({ runId: "r1", request: "Refund order 7." })).toEqual({ runId: "r1" });
    expect((await refusalOf(client.submit({ request: "New" }))).message).toContain("support");
  });

  const missing = { sha256: "0".repeat(64), mediaType: "text/plain", bytes: 1 };
  const cycle = ["a", "b"].map((id, n) => ({ id, kind: "agent", goal: "Go", dependsOn: ["ba"[n]] }));
  it.each([
    [{ request: undefined }, 400, '"request" is missing'],
    [{ reqest: "typo" }, 400, 'unknown field "reqest"'],
    [{ runId: "a.b" }, 400, '"runId"'],
    [{ runId: "a", run_id: "b" }, 400, "two spellings"],
    [{ deadline: "2030-01-01T00:00:00" }, 400, "with an offset"],
    [{ budget: { maxTokens: -1 } }, 400, '"budget.maxTokens"'],
    [{ attachments: [missing] }, 400, "Upload it first"],
    [{ source: { repository: "shop" } }, 400, '"source.repository"'],
    [{ plan: { tasks: cycle } }, 400, '"plan"'],
    [
      { contract: { acceptance: [{ id: "t", check: { kind: "tool", tool: "shell", arguments: {} } }] } },
      400,
      '"shell"',
    ],
    [{ workspaceId: "other" }, 403, '"workspaceId"'],
    [{ agentId: "nobody" }, 422, '"nobody"'],
    [{ agentVersion: "9" }, 422, '"9"'],
  ])("refuses %j by name", async (fields, status, named) => {
    const { send, client } = await gatewayOn();
    const reply = await send("POST /v1/runs", { json: { request: "Hello", ...fields } });

    expect(reply.headers.get("content-type")).toBe("application/problem+json");
    expect(reply.body).toMatchObject({ status, detail: expect.stringContaining(named) });
    expect((await client.list()).runs).toEqual([]);
  });

  it.each([[""], ["{"], ["[]"], ["null"], [Buffer.from('{"request":"\xe9"}', "latin1")]])(
    "refuses the body %j",
    async (body) => {
      const { send } = await gatewayOn();
      expect((await send("POST /v1/runs", { body })).body).toMatchObject({
        status: 400,
        code: "invalid_input",
      });
    },
  );

  it("answers 503, and keeps the cause to itself, while the store is away", async () => {
    const { send, store } = await gatewayOn();
    store.log.commit = () => Promise.reject(new UnavailableError("Postgres at db.internal is unavailable"));
    const { status, headers, body } = await send("POST /v1/runs", { json: { request: "Hello" } });

    expect([status, headers.get("retry-after")]).toEqual([503, "1"]);
    expect(body.detail).not.toContain("db.internal");
  });
});

describe("reading", () => {
  it("searches runs by words, outcome, labels and time", async () => {
    const { client, append, send } = await gatewayOn();
    await client.submit({
      runId: "r1",
      request: "Refund A-7",
      labels: { plan_id: "gold", "app.name": "shop" },
    });
    await client.submit({ runId: "r2", request: "Refund B-9", labels: { plan_id: "gold" } });
    await append("r2", [finished({ outcome: "failed" })]);
    const ids = async (query) => (await client.list(query)).runs.map(({ runId }) => runId);
    const { createdAt, labels } = (await client.list()).runs[1];
    const time = new Date(createdAt).toISOString();

    expect(labels).toEqual({ plan_id: "gold", "app.name": "shop" });
    expect(await ids({ q: "refund a-7" })).toEqual(["r1"]);
    expect(await ids({ q: " ", outcome: "failed" })).toEqual(["r2"]);
    expect(await ids({ label: { plan_id: "gold" }, "label.app.name": "shop" })).toEqual(["r1"]);
    expect(await ids({ q: "r1", from: time.slice(0, 10), to: time.slice(0, 10) })).toEqual(["r1"]);
    expect(await ids({ from: String(createdAt), to: time })).toEqual([]);
    for (const query of [
      "from=yesterday",
      "to=2030-02-30",
      "label=gold",
      "label.=x",
      "lable.a=x",
      "outcome=ok",
    ])
      expect((await send(`GET /v1/runs?${query}`)).status, query).toBe(400);
  });

  it("lists runs newest first, by page and by filter", async () => {
    const { client, append } = await gatewayOn();
    for (const n of range(1, 5))
      await client.submit({ runId: `r${n}`, request: "Hi", userId: `u${n % 2}`, conversationId: `c${n}` });
    await append("r2", [finished()]);
    const ids = async (query) => (await client.list(query)).runs.map(({ runId }) => runId);

    expect(await client.list({ limit: 2 })).toMatchObject({ runs: [{ runId: "r5" }, {}], next: "r4" });
    expect(await ids({ after: "r4" })).toEqual(["r3", "r2", "r1"]);
    expect(await ids({ status: "finished" })).toEqual(["r2"]);
    expect(await ids({ userId: "u0" })).toEqual(["r4", "r2"]);
    expect(await ids({ conversationId: "c3" })).toEqual(["r3"]);
    expect(await ids({ agentId: "other" })).toEqual([]);
  });

  it("names the filters when it is given another", async () => {
    expect((await (await gatewayOn()).send("GET /v1/runs?agent=support")).body).toMatchObject({
      status: 400,
      detail: expect.stringMatching(/unknown field "agent".* status, agentId, userId, conversationId,/),
    });
  });

  it("pages through events, and gives one by its number", async () => {
    const { client, send, append } = await gatewayWithRun();
    const { seq } = await append(
      "r1",
      range(1, 1200).map(() => steered()),
    );

    expect((await client.events("r1")).map((event) => event.seq)).toEqual(range(1, seq));
    expect((await send("GET /v1/runs/r1/events?after=3&limit=2")).body).toMatchObject({
      events: [{ seq: 4 }, { seq: 5 }],
      next: 5,
    });
    expect((await send("GET /v1/runs/r1/events/7")).body).toMatchObject({ seq: 7 });
    expect((await send("GET /v1/runs/r1/events/9999")).status).toBe(404);
  });

  it("waits for the end, or answers with the run as it is", async () => {
    const { client, append } = await gatewayWithRun();
    expect(await client.get("r1", { waitSeconds: 0.05 })).toMatchObject({ status: "queued" });
    const result = client.wait("r1");
    await append("r1", [finished()]);
    expect(await result).toEqual(finished().data.result);
  });

  it("says why a run was set aside", async () => {
    const { client, store } = await gatewayWithRun();
    await store.log.setAside({ workspaceId: "default", runId: "r1" }, "a reducer threw");
    expect((await client.get("r1")).waiting).toEqual([
      { for: "operator", description: expect.stringContaining("a reducer threw") },
    ]);
  });

  it.each([
    ["GET /v1/runs/none", 404],
    ["GET /v1/runs/none?wait=1", 404],
    ["GET /v1/runs/none/events", 404],
    ["GET /v1/runs/a%00b", 404],
    ["GET /v1/runs/%E0%A4", 404],
    ["GET /v1/nothing", 404],
    ["PUT /v1/runs", 405],
    ["GET /v1/runs?status=done", 400],
    ["GET /v1/runs?colour=red", 400],
  ])("answers %s with a problem document", async (line, status) => {
    expect((await (await gatewayOn()).send(line)).body).toMatchObject({ type: "about:blank", status });
  });
});

describe("operating", () => {
  const lastOf = async (client) => (await client.events("r1")).at(-1);

  it("cancels once, and says who did", async () => {
    const { client } = await gatewayWithRun();
    await Promise.all([
      client.cancel("r1", { reason: "No need." }),
      client.cancel("r1", { reason: "No need." }),
    ]);
    expect((await client.events("r1")).filter(({ type }) => type === "run.stopping")).toMatchObject([
      { data: { reason: "cancelled", by: "operator", detail: "The run was cancelled: No need." } },
    ]);
  });

  it("answers the question named, else the oldest, else steers", async () => {
    const { client, append } = await gatewayWithRun();
    await append("r1", [...asking("c1", "Which order?"), ...asking("c2", "Which card?")]);

    await client.message("r1", "Visa", { callId: "c2" });
    expect(await lastOf(client)).toMatchObject({ data: { callId: "c2", observation: "Visa" } });
    await client.message("r1", "Seven");
    expect(await lastOf(client)).toMatchObject({ data: { callId: "c1", observation: "Seven" } });
    await client.message("r1", "Be brief.");
    expect(await lastOf(client)).toMatchObject({ type: "message.received" });
    expect((await refusalOf(client.message("r1", "Again", { callId: "c2" }))).code).toBe("not_open");
  });

  it("takes no message after the end, but a word on an unknown effect", async () => {
    const { client, append } = await gatewayWithRun();
    await append("r1", [...leftUnknown("c1"), finished({ outcome: "partial" })]);
    expect((await refusalOf(client.message("r1", "Hello?"))).code).toBe("run_ended");
    expect((await client.list({ needs: "resolution" })).runs).toHaveLength(1);

    await client.resolve("r1", "c1", { outcome: "done", note: "It is in the ledger." });
    expect(await lastOf(client)).toMatchObject({ type: "effect.resolved", data: { outcome: "done" } });
    expect((await client.get("r1")).result?.outcome).toBe("partial");
    expect((await client.list({ needs: "resolution" })).runs).toEqual([]);
    expect((await refusalOf(client.resolve("r1", "c1", { outcome: "not_done" }))).code).toBe("not_open");
  });
});
