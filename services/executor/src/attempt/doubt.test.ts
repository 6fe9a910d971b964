import { describe, expect, it } from "vitest";
import { site } from "../../../../test/support/site.ts";
import { brokeOff } from "./doubt.ts";

/** What fetch throws at a server on loopback that behaves like this. Without a behaviour, it is gone. */
async function errorFrom(behave, abort = new AbortController()) {
  const { url, close } = await site((_, response) => behave(response, abort));
  if (!behave) close();
  return fetch(url, { method: "POST", signal: abort.signal })
    .then((response) => response.json())
    .then(
      () => expect.unreachable(),
      (error) => error,
    );
}

describe("a request broke off", () => {
  it.each([
    ["on a closed socket", ({ socket }) => socket.destroy()],
    ["on a reset", ({ socket }) => socket.resetAndDestroy()],
    ["in mid-answer", (response) => response.write("{", () => response.destroy())],
    ["on an answer that is no HTTP", ({ socket }) => socket.end("nonsense\r\n")],
    ["when the tool gave up", (_, abort) => abort.abort()],
    ["on the tool's own timeout", (_, abort) => abort.abort(new DOMException("Late.", "TimeoutError"))],
  ])("%s, however the tool wraps that", async (_, behave) => {
    const error = await errorFrom(behave);
    const wrapped = [error, new Error("Not paid.", { cause: error }), new AggregateError([error])];
    expect(wrapped.map((one) => brokeOff(one))).toEqual([true, true, true]);
  });

  it("not if it never left, or the tool refused it", async () => {
    const unconnected = Object.assign(new Error(), { code: "ETIMEDOUT", syscall: "connect" });
    const several = Object.assign(new AggregateError([unconnected]), { code: "ETIMEDOUT" });
    const circular = new Error("ECONNRESET");
    circular.cause = circular;
    const errors = [await errorFrom(), unconnected, several, circular, "declined", null];
    expect(errors.filter((error) => brokeOff(error))).toEqual([]);
  });
});
