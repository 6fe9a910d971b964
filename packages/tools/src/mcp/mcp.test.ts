import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { freshFolder } from "../../../../test/support/fresh.ts";
import { site } from "../../../../test/support/site.ts";
import { task } from "../call.fixture.ts";
import { inAnotherProcess } from "../elsewhere.fixture.ts";
import { mcp } from "./index.ts";

const everything = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/server-everything/dist/index.js",
);
const published = { command: process.execPath, args: [everything, "stdio"], idleMs: 1000 };
const fragile = { command: process.execPath, args: [join(import.meta.dirname, "fragile.fixture.mjs")] };

describe("over stdio", () => {
  it("offers a published server's tools as writes, unless told otherwise", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-private");
    const only = ["echo", "get-sum", "get-env", "get-tiny-image"];
    const tools = await mcp({ ...published, prefix: "demo_", only, effects: { echo: "read" } });
    expect(Object.fromEntries(tools.map((tool) => [tool.name, tool.effect({})]))).toEqual({
      demo_echo: "read",
      "demo_get-sum": "write",
      "demo_get-env": "write",
      "demo_get-tiny-image": "write",
    });
    expect(tools[0]?.inputSchema).toMatchObject({ required: ["message"] });

    const { call } = task(tools);
    expect(await call("demo_echo", { message: "你好" })).toMatchObject({ status: "ok", text: "Echo: 你好" });
    expect((await call("demo_get-sum", { a: "x" })).status).toBe("error");
    expect((await call("demo_get-env", {})).text).not.toContain("sk-private");
    expect((await call("demo_get-tiny-image", {})).evidence).toMatchObject([
      { artifact: { mediaType: "image/png" } },
    ]);
  });

  it("reports a call that the server died in as unknown, sends it once, and starts the server again", async () => {
    const dir = freshFolder();
    const tools = await mcp({ ...fragile, cwd: dir, idleMs: 1000 });
    const { call, read } = task(tools, { dir });
    expect((await call("crash", {})).status).toBe("unknown");
    expect(tools[1]?.name).toMatch(/^process_id_[0-9a-f]{6}$/);
    const pid = (await call(tools[1]?.name ?? "", {})).text;
    expect(read("calls")).toBe("crash\nprocess.id\n");
    await expect.poll(() => existsSync(`/proc/${pid}`), { timeout: 20_000 }).toBe(false);
  });

  it.each([
    ["read", "timeout"],
    ["write", "unknown"],
  ] as const)("reports a %s that gets no answer as %s", async (effect, status) => {
    const tools = await mcp({ ...fragile, effects: { hang: effect }, timeoutMs: 1, idleMs: 1 });
    expect((await task(tools).call("hang", {})).status).toBe(status);
  });

  it("gives a tool without arguments a schema that providers take", async () => {
    const [crash] = await mcp(fragile);
    expect(crash?.inputSchema).toEqual({ type: "object", properties: {} });
  });

  it("keeps no process alive after listing", async () => {
    const script = `console.log((await tools.mcp(${JSON.stringify(fragile)})).length);`;
    expect((await inAnotherProcess(freshFolder(), script).ended).stdout).toMatch(/4/);
  });

  it("says what is wrong with its options", async () => {
    await expect(mcp({ command: "/nowhere/server" })).rejects.toThrow(/ENOENT.*check its command/);
    await expect(mcp({ command: "sh", args: ["-c", "echo no token >&2"] })).rejects.toThrow(/no token/);
    await expect(mcp({ ...fragile, effects: { crush: "read" } })).rejects.toThrow(
      /no tool "crush"; it has crash/,
    );
  });
});

const LONG = `"result":{"content":[],"structuredContent":{"id":1234567890123456789,"n":1.5,"name":"茶"}}`;
const KEPT = { id: "1234567890123456789", n: 1.5, name: "茶" };

it("counts a failed write as not run only if the server refused it beforehand", async () => {
  const [tool] = await mcp({ ...fragile, only: ["answer"] });
  onTestFinished(() => tool.close());
  const statusOf = async (answer) =>
    (await task(tool).call("answer", { raw: JSON.stringify(answer).slice(1, -1) })).status;
  const failing = (code, message = "No.") => statusOf({ error: { code, message } });
  const reporting = (text) => statusOf({ result: { isError: true, content: [{ type: "text", text }] } });

  for (const code of [-32700, -32600, -32601, -32602]) expect(await failing(code)).toBe("error");
  for (const code of [-32603, -32001, -32000, -32099, 500]) expect(await failing(code)).toBe("unknown");
  expect(await failing(-32602, "Invalid tools/call result: content is missing")).toBe("unknown");
  expect(await reporting("MCP error -32602: Output validation error: id is missing")).toBe("unknown");
  expect(await reporting("MCP error -32001: Request timed out")).toBe("unknown");
  expect(await reporting("The card was declined.")).toBe("error");
  expect(await statusOf({ result: { content: 5 } })).toBe("unknown");
});

it("keeps the digits of a long id in a result over stdio", async () => {
  const [tool] = await mcp({ ...fragile, only: ["answer"] });
  onTestFinished(() => tool.close());
  expect(await task(tool).call("answer", { raw: LONG })).toMatchObject({
    text: JSON.stringify(KEPT),
    value: KEPT,
  });
});

describe("over HTTP", () => {
  it.each([
    ["application/json", (json) => json],
    [
      "text/event-stream",
      (json) => `retry: 5\nid: 12345678901234567891\ndata: ${json.replace(",", ",\ndata: ")}\n\n`,
    ],
  ])("keeps the digits of a long id in %s", async (type, framed) => {
    const answers = {
      initialize: `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}`,
      "tools/list": `"result":{"tools":[{"name":"find","inputSchema":{"type":"object"}}]}`,
      "tools/call": LONG,
    };
    const server = await site(({ method: verb }, response) => {
      if (verb !== "POST") return response.writeHead(405).end();
      const { id, method } = JSON.parse(server.received.at(-1).body);
      if (id === undefined) return response.writeHead(202).end();
      const answer = answers[method] ?? `"error":{"code":-32601,"message":"No."}`;
      const json = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${answer}}`;
      return response.writeHead(200, { "content-type": type }).end(framed(json));
    });
    const [tool] = await mcp({ url: server.url });
    onTestFinished(() => tool.close());
    expect((await task(tool).call("find", {})).value).toEqual(KEPT);
  });

  /** The published server, on a socket file behind a loopback address that outlives its restarts. */
  async function restartable() {
    let socketPath = "";
    let kill = () => {};
    const start = async () => {
      socketPath = join(freshFolder(), "s");
      const server = spawn(process.execPath, [everything, "streamableHttp"], {
        env: { PORT: socketPath },
        stdio: ["ignore", "ignore", "pipe"],
      });
      kill = () => void server.kill("SIGKILL");
      onTestFinished(kill);
      await once(server.stderr, "data");
    };
    const front = await site(({ method, url: path, headers }, response) => {
      request({ socketPath, method, path, headers }, (answer) => {
        response.writeHead(answer.statusCode ?? 500, answer.headers).flushHeaders();
        answer.on("error", () => response.destroy()).pipe(response);
      })
        .on("error", () => response.destroy())
        .end(front.received.at(-1)?.body);
    });
    await start();
    const sent = (tool: string) =>
      front.received.filter(({ body }) => body.includes(`"name":"${tool}"`)).length;
    return { url: `${front.url}/mcp`, start, kill: () => kill(), sent };
  }

  it("reconnects to a server that restarted, and never sends a call twice", async () => {
    const server = await restartable();
    const { call } = task(await mcp({ url: server.url, timeoutMs: 120_000 }));
    expect((await call("echo", { message: "one" })).text).toBe("Echo: one");

    server.kill();
    await server.start();
    expect((await call("echo", { message: "two" })).text).toBe("Echo: two");
    expect(server.sent("echo")).toBe(2);

    const slow = call("trigger-long-running-operation", { duration: 100, steps: 1 });
    await expect.poll(() => server.sent("trigger-long-running-operation"), { timeout: 20_000 }).toBe(1);
    server.kill();
    expect((await slow).status).toBe("unknown");
    await expect(call("echo", { message: "down" })).rejects.toThrow(/Can't reach/);

    await server.start();
    expect((await call("echo", { message: "three" })).text).toBe("Echo: three");
    expect(server.sent("trigger-long-running-operation")).toBe(1);
  });
});
