import { randomUUID } from "node:crypto";
import { SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, it, onTestFinished } from "vitest";
import { TESTS } from "../support/bug.ts";
import { PNG } from "../support/models.ts";
import { dev, eventually, keyOfAnotherWorkspace, model, runsOf, useStack, withKey } from "./stack.fixture.ts";

useStack();

async function approveWhenAsked(runId) {
  await eventually(() => dev.client.approvals(runId)).toHaveLength(1);
  await dev.client.decide((await dev.client.approvals(runId))[0].id, { decision: "approve" });
}

async function mcpClient(
  mode,
  transport = new StreamableHTTPClientTransport(new URL("/mcp", dev.url), { fetch: withKey(dev.apiKey) }),
) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

const task = (request, more) => ({ name: "support", arguments: { request }, ...more });

describe.each(["legacy", "auto"])("MCP, with a client that negotiates as %s", (mode) => {
  it("offers each agent, reports progress, and gives the outcome as structured content", async () => {
    const client = await mcpClient(mode);
    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === "support")).toMatchObject({
      description: "Helps customers.",
      inputSchema: { required: ["request"] },
    });

    const progress = [];
    const calling = client.callTool(task("Pay."), { onprogress: ({ message }) => progress.push(message) });
    await approveWhenAsked();
    expect(await calling).toMatchObject({
      isError: false,
      structuredContent: { outcome: "completed", answer: "Paid." },
    });
    expect(progress.join()).toMatch(/accepted.*Calling pay.*decide approval/);
    expect(await client.callTool(task("Fail."))).toMatchObject({
      isError: true,
      structuredContent: { outcome: "failed" },
    });
  });

  it("cancels the run with its call", async () => {
    const controller = new AbortController();
    const client = await mcpClient(mode);
    const calling = client.callTool(task(`Hang ${mode}.`), {
      signal: controller.signal,
      onprogress: () => controller.abort(),
    });
    await expect(calling).rejects.toThrow();
    await eventually(() => runsOf(`Hang ${mode}`)).toMatchObject([{ outcome: "cancelled" }]);
  });

  it("starts one run for a repeated call", async () => {
    const repeated = task(`Once ${mode}.`, { _meta: { "surety/idempotencyKey": mode } });
    for (const client of [await mcpClient(mode), await mcpClient(mode)]) await client.callTool(repeated);
    expect(await runsOf(`Once ${mode}`)).toHaveLength(1);
  });
});

describe("MCP", () => {
  it.each(["SIGKILL", "SIGTERM"])("goes on with a call after its gateway got %s", async (signal) => {
    const reconnectionOptions = {
      maxRetries: 200,
      initialReconnectionDelay: 200,
      maxReconnectionDelay: 200,
      reconnectionDelayGrowFactor: 1,
    };
    const transport = new StreamableHTTPClientTransport(new URL("/mcp", dev.url), {
      fetch: withKey(dev.apiKey),
      reconnectionOptions,
    });
    const calling = (await mcpClient("legacy", transport)).callTool(task(`Pay after ${signal}.`));
    await eventually(() => dev.client.approvals()).toHaveLength(1);
    const { gateway } = await dev.currentPids();
    process.kill(gateway, signal);
    // A gateway that drains still answers for a moment.
    await eventually(() => dev.currentPids()).not.toMatchObject({ gateway });
    await approveWhenAsked();
    expect((await calling).structuredContent.outcome).toBe("completed");
    expect(await runsOf(`Pay after ${signal}`)).toHaveLength(1);
  });

  it("makes a call a task for a client that has the extension", async () => {
    async function rpc(method, name, params) {
      const capabilities = { extensions: { "io.modelcontextprotocol/tasks": {} } };
      const _meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": capabilities,
      };
      const headers = {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": method,
        "mcp-name": name,
      };
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } });
      return (await withKey(dev.apiKey)(`${dev.url}/mcp`, { method: "POST", headers, body })).json();
    }
    const { result, error } = await rpc("tools/call", "support", task("Pay by task."));
    expect([error, result?.status]).toEqual([undefined, "working"]);
    const { taskId } = result;
    await approveWhenAsked(taskId);
    await eventually(() => rpc("tasks/get", taskId, { taskId })).toMatchObject({
      result: { status: "completed", result: { isError: false } },
    });
  });

  it("hands an editor a proved patch over stdio", async () => {
    const env = { ...process.env, SURETY_URL: dev.url, SURETY_API_KEY: dev.apiKey };
    const client = await mcpClient(
      "legacy",
      new StdioClientTransport({ command: process.execPath, args: ["bin/surety.js", "mcp"], env }),
    );
    const { structuredContent } = await client.callTool({
      name: "coder",
      arguments: { request: "Fix it.", checks: [TESTS] },
    });
    expect(structuredContent).toMatchObject({
      outcome: "completed",
      assurance: "checked",
      patch: expect.stringContaining("+echo $(($1 + $2))"),
    });
  });
});

describe("A2A", () => {
  function a2aClient(key = dev.apiKey, agent = "support") {
    const fetchImpl = withKey(key);
    const factory = new ClientFactory({
      transports: [new JsonRpcTransportFactory({ fetchImpl })],
      cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
    });
    return factory.createFromUrl(`${dev.url}/a2a/${agent}/`);
  }
  const said = (text, more, configuration) =>
    SendMessageRequest.fromJSON({
      message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }], ...more },
      configuration,
    });
  const answerOf = ({ artifacts }) => artifacts[0].parts[0].content.value;

  it("asks for input, takes it once, and goes on in the same context", async () => {
    const client = await a2aClient();
    const request = said("Ask me.");
    const asked = await client.sendMessage(request);
    expect(asked.status).toMatchObject({
      state: TaskState.TASK_STATE_INPUT_REQUIRED,
      message: { parts: [{ content: { value: "Which order?" } }] },
    });
    expect((await client.sendMessage(request)).id).toBe(asked.id);

    const reply = said("A-17", { taskId: asked.id });
    for (const done of [
      await client.sendMessage(reply),
      await client.sendMessage(reply),
      await client.getTask({ id: asked.id }),
    ])
      expect([done.status.state, answerOf(done), done.history.length]).toEqual([
        TaskState.TASK_STATE_COMPLETED,
        "Found A-17",
        3,
      ]);
    await expect(client.sendMessage(said("More.", { taskId: asked.id }))).rejects.toThrow("has ended");

    await client.sendMessage(said("And now?", { contextId: asked.contextId }));
    expect(model.requests.at(-1).body).toContain("Found A-17");
    expect((await client.listTasks({ contextId: asked.contextId, status: 0 })).totalSize).toBe(2);
  });

  it("takes other words under a used messageId as another message, once", async () => {
    const client = await a2aClient();
    const atOnce = { returnImmediately: true };
    const { id } = await client.sendMessage(said("Hang on.", {}, atOnce));
    for (const text of ["One.", "Two.", "Two.", "One."])
      await client.sendMessage(said(text, { taskId: id, messageId: "used" }, atOnce));

    const { history } = await client.cancelTask({ id });
    expect(history.map(({ parts }) => parts[0].content.value)).toEqual(["Hang on.", "One.", "Two."]);
  });

  it("gives a repeated answer to a child's question to no later question", async () => {
    const client = await a2aClient(dev.apiKey, "lead");
    const questionOf = ({ status }) => status.message?.parts[0].content.value;
    const asked = await client.sendMessage(said("Delegate it."));
    expect(questionOf(asked)).toBe("Which order?");

    const reply = said("A-17", { taskId: asked.id });
    expect(questionOf(await client.sendMessage(reply))).toBe("Sure?");
    expect(questionOf(await client.sendMessage(reply))).toBe("Sure?");
    await client.cancelTask({ id: asked.id });
  });

  it("keeps a silent stream alive, and ends it once its key is revoked", async () => {
    const { id, key } = await dev.client.keys.create({ name: "brief", scopes: ["read", "submit"] });
    const params = SendMessageRequest.toJSON(said("Hang unseen."));
    const response = await withKey(key)(`${dev.url}/a2a/support`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendStreamingMessage", params }),
    });
    let heard = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      if (text.startsWith(":") && !heard.includes("\n:\n")) await dev.client.keys.revoke(id);
      heard += text;
    }
    expect(heard).toMatch(/\n:\n[^]*revoked/);
  });

  it("streams a task through its approval to its artifact", async () => {
    const seen = [];
    for await (const { payload } of (await a2aClient()).sendMessageStream(said("Pay it."))) {
      seen.push(TaskState[payload.value.status?.state] ?? payload.$case);
      if (seen.at(-1) === "TASK_STATE_AUTH_REQUIRED") await approveWhenAsked();
    }
    expect(seen.slice(-4)).toEqual([
      "TASK_STATE_AUTH_REQUIRED",
      "TASK_STATE_WORKING",
      "artifactUpdate",
      "TASK_STATE_COMPLETED",
    ]);
  });

  it("takes a file by its bytes and none by its URL, and cancels a task once", async () => {
    const client = await a2aClient();
    await client.sendMessage(
      said("", { parts: [{ text: "See." }, { raw: PNG.toString("base64"), mediaType: "image/png" }] }),
    );
    expect(model.requests.at(-1).body).toContain(PNG.toString("base64"));
    await expect(client.sendMessage(said("", { parts: [{ url: `${dev.url}/a.png` }] }))).rejects.toThrow(
      "No URL",
    );

    const { id } = await client.sendMessage(said("Hang on.", {}, { returnImmediately: true }));
    expect((await client.cancelTask({ id })).status.state).toBe(TaskState.TASK_STATE_CANCELED);
    await expect(client.cancelTask({ id })).rejects.toThrow("has ended");
  });

  it("shows a task to no other workspace or agent", async () => {
    const { id } = await (await a2aClient()).sendMessage(said("Hi."));
    for (const client of [
      await a2aClient(await keyOfAnotherWorkspace()),
      await a2aClient(dev.apiKey, "coder"),
    ])
      await expect(client.getTask({ id })).rejects.toThrow(/not found/i);
  });
});

it.each(["POST /mcp", "POST /a2a/support", "GET /a2a/support/.well-known/agent-card.json"])(
  "keeps %s behind a key that may submit",
  async (route) => {
    const [method, path] = route.split(" ");
    const { key: reader } = await dev.client.keys.create({ name: "reader", scopes: ["read"] });
    const { token } = await dev.client.conversations.createToken("talk", {
      userId: "ann",
      agentId: "support",
    });
    const statusWith = async (key) => (await withKey(key)(dev.url + path, { method })).status;
    expect(await Promise.all(["wrong", reader, token].map(statusWith))).toEqual([401, 403, 403]);
  },
);
