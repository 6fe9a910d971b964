import { expect, it } from "vitest";
import { memoryStore } from "../../packages/adapters/src/index.ts";
import { systemClock, UnavailableError } from "../../packages/runtime/src/index.ts";
import { gatewayOn } from "./gateway.fixture.ts";
import { eventually } from "./nats.fixture.ts";

/** A gateway with one artifact, whose content comes from `read`. */
async function serving(read) {
  const store = memoryStore(systemClock);
  const ref = { sha256: "a".repeat(64), mediaType: "text/plain", bytes: 2 ** 40 };
  const artifacts = { ...store.artifacts, open: async () => ({ ref, read }) };
  return { ...(await gatewayOn({ store: { ...store, artifacts } })), path: `/v1/artifacts/${ref.sha256}` };
}

it("answers a download with 503 and the cause while the content's store is away", async () => {
  const away = new UnavailableError("S3 is down.", { summary: "The store is out of reach" });
  const { send, path } = await serving(async function* () {
    yield await Promise.reject(away);
  });
  expect(await send(`GET ${path}`)).toMatchObject({ status: 503, body: { code: "unavailable" } });
});

it("holds no read open for a HEAD, or for a download that was given up", async () => {
  let open = 0;
  const { request, path } = await serving(async function* () {
    open++;
    try {
      for (;;) yield new Uint8Array(65_536);
    } finally {
      open--;
    }
  });
  expect([(await request(`HEAD ${path}`)).status, open]).toEqual([200, 0]);
  const { body } = await request(`GET ${path}`);
  expect(open).toBe(1);
  await body.cancel();
  await eventually(() => open).toBe(0);
});
