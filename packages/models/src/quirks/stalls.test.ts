import { once } from "node:events";
import { expect, it } from "vitest";
import { openai } from "../index.ts";
import {
  DONE,
  errorOf,
  exchangeWith,
  fallsSilentAfter,
  finish,
  provider,
  type Reply,
  replyOf,
  sse,
  text,
} from "../provider.fixture.ts";

/** Resolves `closed` when the client hangs up. */
function watched(reply: Reply): { reply: Reply; closed: Promise<unknown> } {
  const events = new EventTarget();
  return {
    closed: once(events, "close"),
    reply: (response) => reply(response.on("close", () => events.dispatchEvent(new Event("close")))),
  };
}

it("gives up on a body that falls silent, and keeps what arrived", async () => {
  const { reply, closed } = watched(fallsSilentAfter(text("Half")));
  const exchange = await exchangeWith(reply, { idleTimeoutMs: 1000 });

  expect(errorOf(exchange)).toMatchObject({
    code: "stalled",
    message: expect.stringContaining("idleTimeoutMs"),
  });
  expect(exchange.raw?.text).toBe(sse(text("Half")));
  await closed;
});

it("gives up on a stream that never starts", async () => {
  expect(errorOf(await exchangeWith(() => {}, { idleTimeoutMs: 20 })).code).toBe("stalled");
});

it("waits until timeoutMs for a reply that isn't streamed", async () => {
  const exchange = await exchangeWith(() => {}, { stream: false, idleTimeoutMs: 1, timeoutMs: 100 });
  expect(errorOf(exchange).message).toMatch(/no whole reply/);
});

it("returns at the end marker of a body that never closes, and then hangs up", async () => {
  const { reply, closed } = watched(fallsSilentAfter(text("All"), finish("stop"), DONE));

  expect(replyOf(await exchangeWith(reply)).text).toBe("All");
  await closed;
});

it("keeps a finished reply whose end marker never comes", async () => {
  expect(replyOf(await exchangeWith(fallsSilentAfter(text("All"), finish("stop")))).text).toBe("All");
});

it("reports a dropped connection as incomplete, or as unavailable before the reply", async () => {
  const midway: Reply = (response) => response.write(sse(text("Half")), () => response.destroy());

  expect(errorOf(await exchangeWith(midway)).code).toBe("incomplete");
  expect(errorOf(await exchangeWith((response) => response.destroy()))).toMatchObject({
    code: "unavailable",
    message: expect.stringMatching(/127\.0\.0\.1.*Check baseURL/),
  });
});

it("stops reading a reply that outgrows its bound", async () => {
  const exchange = await exchangeWith(fallsSilentAfter(text("la".repeat(200_000))), {
    maxReplyBytes: 100_000,
  });

  expect(errorOf(exchange).code).toBe("bad_generation");
  expect(exchange.raw?.text.length).toBeLessThanOrEqual(100_000);
});

it("shows text as it comes, and stops when told to", async () => {
  const { baseURL, requests } = await provider(fallsSilentAfter(text("Half")));
  const model = openai({ model: "scripted", baseURL });
  const stop = new AbortController();
  const options = { signal: stop.signal, onText: () => stop.abort() };

  expect(errorOf(await model.send("{}", options)).code).toBe("interrupted");
  expect(errorOf(await model.send("{}", options)).code).toBe("interrupted");
  expect(requests).toHaveLength(1);
});

it("gives up on an apiKey function that never answers", async () => {
  const exchange = await exchangeWith(() => {}, { apiKey: () => new Promise(() => {}), timeoutMs: 50 });
  expect(errorOf(exchange).code).toBe("stalled");
});
