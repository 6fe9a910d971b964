import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { openai } from "../index.ts";
import {
  DONE,
  errorOf,
  exchangeWith,
  finish,
  provider,
  replyOf,
  streams,
  text,
} from "../provider.fixture.ts";
import { proxyFor } from "./proxy.ts";

const hello = streams(text("Hello"), finish("stop"), DONE);
const quietly = { signal: new AbortController().signal, onText() {} };

afterEach(() => vi.unstubAllEnvs());

describe("headers from OPENAI_* variables", () => {
  const ACCOUNT = { "openai-organization": "org-1", "openai-project": "proj-1", "x-gateway-key": "g:1" };

  beforeEach(() => {
    vi.stubEnv("OPENAI_ORG_ID", "org-1");
    vi.stubEnv("OPENAI_PROJECT_ID", "proj-1");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Team: a\r\n X-Gateway-Key : g:1");
  });

  it("go with OPENAI_API_KEY", async () => {
    expect((await exchangeWith(hello)).requests[0]?.headers).toMatchObject(ACCOUNT);
  });

  it("go to OPENAI_BASE_URL, whoever gives the key", async () => {
    const { baseURL, requests } = await provider(hello);
    vi.stubEnv("OPENAI_BASE_URL", baseURL);
    await openai({ model: "scripted", apiKey: "own" }).send("{}", quietly);

    expect(requests[0]?.headers).toMatchObject(ACCOUNT);
  });

  it("don't go to a provider with its own address and key", async () => {
    const { requests } = await exchangeWith(hello, { apiKey: "own", headers: { "x-team": "b" } });

    expect(requests[0]?.headers).toMatchObject({ authorization: "Bearer own", "x-team": "b" });
    for (const name of Object.keys(ACCOUNT)) expect(requests[0]?.headers).not.toHaveProperty(name);
  });
});

describe("a proxy", () => {
  const SECURE = "https://127.0.0.1:1/v1";

  beforeEach(() => {
    for (const name of Object.keys(process.env).filter((name) => /_proxy$/i.test(name)))
      vi.stubEnv(name, undefined);
  });

  /** Records each request for a tunnel, and opens none. */
  async function proxy(answer?: string) {
    const asked: { target?: string; credentials?: string }[] = [];
    const server = createServer().on("connect", ({ url, headers }, socket) => {
      asked.push({ target: url, credentials: headers["proxy-authorization"] });
      onTestFinished(() => void socket.destroy());
      if (answer) socket.end(`HTTP/1.1 ${answer}\r\ncontent-length: 0\r\n\r\n`);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return { asked, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
  }

  it.each(["http://", ""])("in HTTPS_PROXY is asked for a tunnel, when written as %sHOST", async (scheme) => {
    const { asked, host } = await proxy("407 Who are you");
    vi.stubEnv("HTTPS_PROXY", `${scheme}me:pw@${host}`);
    const exchange = await openai({ model: "scripted", baseURL: SECURE }).send("{}", quietly);

    expect(asked).toEqual([{ target: "127.0.0.1:1", credentials: `Basic ${btoa("me:pw")}` }]);
    expect(errorOf(exchange).message).toContain("A proxy wants credentials");
  });

  it("that never answers is given up", async () => {
    vi.stubEnv("HTTPS_PROXY", `http://${(await proxy()).host}`);
    const model = openai({ model: "scripted", baseURL: SECURE, idleTimeoutMs: 50 });

    expect(errorOf(await model.send("{}", quietly)).code).toBe("stalled");
  });

  it("is not used for a host in NO_PROXY", () => {
    vi.stubEnv("HTTPS_PROXY", "http://127.0.0.1:3128");
    vi.stubEnv("NO_PROXY", "other.test, .inside.test");

    expect(proxyFor("https://models.inside.test/v1")).toBe("");
    expect(proxyFor("https://outside.test/v1")).toBe("http://127.0.0.1:3128");
  });

  it("is not used for a model on this machine", async () => {
    vi.stubEnv("HTTP_PROXY", "http://127.0.0.1:1");

    expect(replyOf(await exchangeWith(hello)).text).toBe("Hello");
    expect(proxyFor("http://vllm.test/v1")).toBe("http://127.0.0.1:1");
  });
});
