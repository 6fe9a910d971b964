import { expect, it, onTestFinished } from "vitest";
import { openHttpServer } from "./http-server.ts";

it("tells the API's callers to come back while the service starts, and a probe in plain text", async () => {
  const server = await openHttpServer("127.0.0.1", 0, { whyNotReady: async () => "Starting." });
  onTestFinished(() => server.close());
  const get = (path) => fetch(`http://127.0.0.1:${server.port}${path}`);

  const refusal = await get("/v1/runs?limit=1");
  expect(refusal.status).toBe(503);
  expect(Object.fromEntries(refusal.headers)).toMatchObject({
    "content-type": "application/problem+json",
    "retry-after": "1",
  });
  expect(await refusal.json()).toEqual({
    type: "about:blank",
    title: "Service Unavailable",
    status: 503,
    code: "unavailable",
    detail: "Starting.",
  });
  const probe = await get("/readyz");
  expect([probe.status, await probe.text()]).toEqual([503, "Starting.\n"]);
});
