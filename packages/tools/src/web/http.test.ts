import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { AllowHosts, allowedUrl } from "#base";
import { site } from "../../../../test/support/site.ts";
import { task } from "../call.fixture.ts";
import { mayHaveArrived } from "./failure.ts";
import { type HttpOptions, http } from "./http.ts";

function client(options: Partial<HttpOptions> = {}) {
  const { call } = task(http({ allowHosts: ["127.0.0.1"], ...options }), { secrets: { KEY: "k3y" } });
  return (args: object) => call("http", args);
}

const redirecting = (status: number, location: string) =>
  site((_, response) => response.writeHead(status, { location }).end());

it("returns any answer with its status, headers and body", async () => {
  const { url } = await site((_, response) =>
    response
      .writeHead(404, { "content-type": "text/plain; charset=iso-8859-1", "set-cookie": "session=s3" })
      .end(Buffer.from("café", "latin1")),
  );
  const result = await client()({ url });
  expect(result).toMatchObject({
    status: "ok",
    facts: { status: 404 },
    value: { status: 404, body: "café", headers: { "content-type": "text/plain; charset=iso-8859-1" } },
    evidence: [{ kind: "response", uri: `${url}/` }],
  });
  expect(String(result.proof)).not.toContain("s3");
});

it.each([
  ["charset=windows-1252", Buffer.from([0x80, 0x93]), "€“"],
  ['charset="Shift_JIS"', Buffer.from([0x92, 0x83]), "茶"],
  ["charset=latin1", Buffer.from("\uFEFF茶", "utf16le"), "茶"],
  ["charset=utf8mb4", Buffer.from("茶"), "茶"],
  ["charset=utf-8", Buffer.from([0x89, 0, 1]), "[3 bytes of binary data]"],
])("reads a body with %s by its BOM, else its charset, else as UTF-8", async (charset, bytes, shown) => {
  const { url } = await site((_, response) =>
    response.setHeader("content-type", `text/plain; ${charset}`).end(bytes),
  );
  expect((await client()({ url })).text.split("\n").at(-1)).toBe(shown);
});

it("counts GET and HEAD as reads, and asks approval only for the rest", () => {
  const tool = http({ allowHosts: ["127.0.0.1"], approval: true });
  const calls = [undefined, "HEAD", "post"].map((method) => tool.input.parse({ url: "", method }));
  const identity = { workspaceId: "w", runId: "r", userId: "u" };
  expect(calls.map((args) => tool.effect(args))).toEqual(["read", "read", "write"]);
  expect(calls.map((args) => tool.needsApproval(args, identity))).toEqual([false, false, true]);
  expect(tool.inputSchema).toMatchObject({
    required: ["url"],
    properties: { method: { enum: expect.any(Array) } },
  });
});

it("sends a write with its key and the configured headers, which the model can't replace", async () => {
  const { url, host, received } = await site((_, response) => response.end());
  const request = client({ headers: (context) => ({ "X-Key": context.secret("KEY") }) });
  const headers = { "x-key": "mine", "Idempotency-Key": "mine", Host: "other.test" };
  await request({ url, method: "POST", headers, body: { a: "é" } });
  expect(received).toMatchObject([
    {
      body: '{"a":"é"}',
      headers: { host, "x-key": "k3y", "idempotency-key": "key-1", "content-type": "application/json" },
    },
  ]);
});

it("matches hosts as a URL spells them", () => {
  const hosts = AllowHosts.parse(["API.example.test", "*.bücher.test", "localhost:80", "[::1]:8080"]);
  for (const url of [
    "https://api.example.test:1/",
    "http://a.b.bücher.test",
    "http://localhost",
    "http://[::1]:8080",
  ]) {
    expect(allowedUrl(hosts, url)).toBeInstanceOf(URL);
  }
  for (const url of [
    "http://api.example.test.other.test",
    "http://api.example.test@other.test",
    "http://xbücher.test",
    "https://localhost",
    "file:///a",
    "api.example.test",
  ]) {
    expect(() => allowedUrl(hosts, url)).toThrow(/allowed host|credentials|web address/);
  }
  expect(() => http({ allowHosts: ["https://example.test/"] })).toThrow(/give a host such as/);
});

it("holds the allow-list across redirects", async () => {
  const forbidden = await site((_, response) => response.end());
  const start = await redirecting(302, forbidden.url);
  const request = client({ allowHosts: [start.host] });
  await expect(request({ url: forbidden.url })).rejects.toThrow(/not on an allowed host/);
  expect(await request({ url: start.url })).toMatchObject({
    facts: { status: 302 },
    text: expect.stringContaining("not followed"),
  });
  expect(forbidden.received).toEqual([]);
});

it("follows a redirect to another origin without the credentials", async () => {
  const end = await site((_, response) => response.end("arrived"));
  const start = await redirecting(303, end.url);
  const request = client({ headers: { "x-key": "k" } });
  const result = await request({
    url: start.url,
    method: "POST",
    headers: { authorization: "a" },
    body: "b",
  });
  expect(result.value).toMatchObject({ body: "arrived" });
  expect(end.received).toMatchObject([{ method: "GET", body: "" }]);
  expect(JSON.stringify(end.received)).not.toMatch(/x-key|authorization/);
});

it("doesn't pass off a redirect's GET as the write that was asked for", async () => {
  const end = await site((_, response) => response.end());
  const start = await redirecting(301, end.url);
  const { text } = await client()({ url: start.url, method: "POST", body: "order" });
  expect(text.split("\n", 2)).toEqual([`GET ${end.url}/: HTTP 200`, `[Redirected from POST ${start.url}/]`]);
});

it("follows a redirect to an address in raw UTF-8", async () => {
  const end = await site((_, response) => response.end());
  const start = await site(({ socket }) =>
    socket.end(`HTTP/1.1 302 Found\r\nlocation: ${end.url}/茶\r\n\r\n`),
  );
  await client()({ url: start.url });
  expect(end.received).toMatchObject([{ url: "/%E8%8C%B6" }]);
});

it("gives up on a loop of redirects", async () => {
  const { url, received } = await redirecting(307, "/");
  expect((await client()({ url })).text).toContain("not followed");
  expect(received).toHaveLength(11);
});

it("reports a write as unknown only when it may have arrived", async () => {
  const { url, received, close } = await site((request) => request.socket.destroy());
  expect((await client()({ url, method: "POST" })).status).toBe("unknown");
  expect(received).toHaveLength(1);
  expect((await client()({ url })).status).toBe("error");
  close();
  expect(await client()({ url, method: "POST" })).toMatchObject({
    status: "error",
    text: expect.stringContaining("ECONNREFUSED"),
  });
});

it("knows that nothing arrived when no address could be reached, or fetch refused the port", () => {
  const unreachable = Object.assign(new Error(), { code: "ENETUNREACH", syscall: "connect" });
  const reset = Object.assign(new Error(), { code: "ECONNRESET", syscall: "read" });
  const causes = [new AggregateError([unreachable, unreachable]), new Error("bad port"), reset];
  expect(causes.map((cause) => mayHaveArrived(new TypeError("fetch failed", { cause })))).toEqual([
    false,
    false,
    true,
  ]);
});

it("ends a request that gets no answer", async () => {
  const { url } = await site(() => undefined);
  const request = client({ timeoutMs: 200 });
  expect((await request({ url })).status).toBe("timeout");
  expect((await request({ url, method: "DELETE" })).status).toBe("unknown");
});

it("cuts an endless body", async () => {
  function* endless() {
    while (true) yield "x".repeat(65_536);
  }
  const { url } = await site((_, response) => Readable.from(endless()).pipe(response));
  expect((await client()({ url })).text).toContain("cut at 4194304 bytes");
});

it.each([
  ["POST", 504, "unknown"],
  ["DELETE", 502, "unknown"],
  ["POST", 500, "ok"],
  ["POST", 503, "ok"],
  ["GET", 504, "ok"],
])("reports a %s that is answered with %i as %s", async (method, code, status) => {
  const { url } = await site((_, response) => response.writeHead(code).end());
  expect(await client()({ url, method })).toMatchObject({ status, facts: { status: code } });
});

it("waits for a headers function, and sends nothing if it gives no headers", async () => {
  const { url, received } = await site((_, response) => response.end());
  await client({ headers: async () => ({ authorization: "k3y" }) })({ url });
  await expect(client({ headers: () => ({ authorization: undefined }) })({ url })).rejects.toThrow(
    /"authorization" is missing/,
  );
  expect(received.map(({ headers }) => headers.authorization)).toEqual(["k3y"]);
});
