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
    expect((await inAnotherProcess(freshFolder(), script).ended).stdout).toMatch(/3/);
  });

  it("says what is wrong with its options", async () => {
    await expect(mcp({ command: "/nowhere/server" })).rejects.toThrow(/ENOENT.*check its command/);
    await expect(mcp({ command: "sh", args: ["-c", "echo no token >&2"] })).rejects.toThrow(/no token/);
    await expect(mcp({ ...fragile, effects: { crush: "read" } })).rejects.toThrow(
      /no tool "crush"; it has crash/,
    );
  });
});

describe("over HTTP", () => {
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
