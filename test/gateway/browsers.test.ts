import { describe, expect, it } from "vitest";
import { createViewer } from "../../packages/client/src/index.ts";
import { ROOT_TASK } from "../../packages/contracts/src/index.ts";
import { deltaTopic } from "../../packages/runtime/src/index.ts";
import { asking, awaitingApproval, finished } from "./events.fixture.ts";
import { all, gatewayOn, gatewayWithRun, refusalOf } from "./gateway.fixture.ts";

describe("a browser token", () => {
  async function viewing() {
    const gateway = await gatewayWithRun();
    const { token } = await gateway.client.tokens.create("r1");
    return { ...gateway, viewer: createViewer({ url: gateway.url, token }) };
  }

  it("sees questions, the answer as it is written, and the outcome, and nothing of tools or costs", async () => {
    const { viewer, append, bus } = await viewing();
    await append("r1", [...awaitingApproval("r1", "c1"), ...asking("c2", "Which card?")]);
    expect((await viewer.get("r1")).waiting).toEqual([
      { for: "approval", description: "" },
      { for: "input", description: "Which card?" },
    ]);

    const messages = viewer.follow("r1");
    expect((await messages.next()).value).toMatchObject({ type: "input.requested" });
    for (const taskId of ["inner", ROOT_TASK])
      bus.signal(deltaTopic({ workspaceId: "default", runId: "r1" }), {
        taskId,
        request: 1,
        text: "Ref",
      });
    expect((await messages.next()).value).toMatchObject({ type: "model.delta", data: { taskId: ROOT_TASK } });
    await append("r1", [finished()]);

    const { validation: _, unresolved: __, usage: ___, traceRef: ____, ...result } = finished().data.result;
    expect((await all(messages)).map(({ data }) => data)).toEqual([{ result }]);
    expect(await viewer.wait("r1")).toEqual(result);
    expect((await viewer.events("r1")).map(({ type }) => type)).toEqual(["input.requested", "run.finished"]);
  });

  it("reads no other run, and downloads only the deliverables", async () => {
    const { viewer, client, append } = await viewing();
    await client.submit({ runId: "r2", request: "Another user's" });
    const report = await client.artifacts.upload("report", { mediaType: "text/plain" });
    const evidence = await client.artifacts.upload("evidence", { mediaType: "text/plain" });
    await append("r1", [finished({ deliverables: [report] })]);

    expect(Buffer.from(await viewer.download(report.sha256)).toString()).toBe("report");
    expect((await refusalOf(viewer.download(evidence.sha256))).code).toBe("unknown_artifact");
    for (const attempt of [() => viewer.get("r2"), () => viewer.events("r2"), () => all(viewer.follow("r2"))])
      expect((await refusalOf(attempt())).code).toBe("forbidden");
  });
});

describe("CORS", () => {
  const preflight = (origin) => ({
    key: null,
    headers: {
      origin,
      "access-control-request-method": "POST",
      "access-control-request-headers": "authorization",
    },
  });

  it.each([
    [undefined, null],
    [["https://other.example"], null],
    [["https://other.example", "https://shop.example"], "https://shop.example"],
    [["https://Shop.example/"], "https://shop.example"],
    [["*"], "*"],
  ])("set to %j answers the shop's page with %j, on refusals and streams too", async (cors, allowed) => {
    const { send, append } = await gatewayWithRun({ cors });
    await append("r1", [finished()]);
    const origin = "https://shop.example";
    const replies = await Promise.all([
      send("OPTIONS /v1/runs", preflight(origin)),
      send("GET /v1/runs", { headers: { origin } }),
      send("GET /v1/runs", { key: "wrong", headers: { origin } }),
      send("GET /v1/runs/r1/events", { headers: { origin, accept: "text/event-stream" } }),
    ]);
    for (const { headers } of replies) expect(headers.get("access-control-allow-origin")).toBe(allowed);
  });

  it("refuses a setting that names no origin", async () => {
    expect((await refusalOf(gatewayOn({ cors: ["shop.example"] }))).message).toContain('"shop.example"');
  });
});

describe("an artifact", () => {
  it("comes back byte for byte, and as a download that no browser runs", async () => {
    const { client, request } = await gatewayOn();
    const page = Buffer.from("<script>alert(1)</script>\0\xff", "latin1");
    const ref = await client.artifacts.upload(page, { mediaType: "text/html", name: '../报告 "1".html' });
    const { headers } = await request(`GET /v1/artifacts/${ref.sha256}`);

    expect(Buffer.from(await client.artifacts.download(ref.sha256))).toEqual(page);
    expect(Object.fromEntries(headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "x-content-type-options": "nosniff",
    });
    expect(decodeURIComponent(headers.get("content-disposition"))).toBe(
      `attachment; filename*=UTF-8''报告 "1".html`,
    );
  });

  it("is not taken as a form", async () => {
    const body = new FormData();
    body.set("file", new Blob(["text"]));
    const reply = await (await gatewayOn()).send("POST /v1/artifacts", { body });
    expect(reply.body).toMatchObject({ status: 400, detail: expect.stringContaining("not a form") });
  });
});
