import { expect, onTestFinished, test } from "vitest";
import { CHROMIUM } from "../../../../test/support/programs.ts";
import { site } from "../../../../test/support/site.ts";
import { task } from "../call.fixture.ts";
import { type BrowserOptions, browser } from "./index.ts";

const it = test.runIf(CHROMIUM);

const html = (page: (path: string) => string) =>
  site((request, response) =>
    response.setHeader("content-type", "text/html; charset=utf-8").end(page(request.url ?? "")),
  );

function visitor(tools: ReturnType<typeof browser>) {
  const { call } = task(tools);
  /** Cancels a call, which closes the run's page. */
  const cancel = async () => {
    const abort = new AbortController();
    const waiting = call("browser_read", { waitFor: "#never" }, { signal: abort.signal });
    abort.abort();
    await waiting.catch(() => undefined);
  };
  onTestFinished(cancel);
  return { call, cancel };
}
const chromium = (options: BrowserOptions) => browser({ sandbox: "none", ...options });

it("opens a page, fills in its form, reads the answer and keeps a screenshot", async () => {
  const shop = await html((path) =>
    path === "/order"
      ? "<h1>Thank you</h1>"
      : "<title>Shop</title><form method=post action=/order><input name=item aria-label=Item><button>Buy</button></form>",
  );
  const tools = chromium({ allowHosts: ["127.0.0.1"] });
  const { call, cancel } = visitor(tools);
  const opened = await call("browser_open", { url: shop.url });
  expect(opened.facts).toEqual({ url: `${shop.url}/`, title: "Shop", status: 200 });
  const ref = /textbox "Item" \[ref=(\w+)\]/.exec(opened.text)?.[1];
  await call("browser_act", { action: "fill", target: ref, value: "茶" });
  await expect(call("browser_act", { action: "press", target: "input", value: "Nokey" })).rejects.toThrow(
    /Unknown key/,
  );
  await call("browser_act", { action: "click", target: "text=Buy" });
  expect((await call("browser_read", { waitFor: "h1" })).text).toContain('heading "Thank you"');
  expect(shop.received.filter(({ method }) => method === "POST")).toMatchObject([{ body: "item=%E8%8C%B6" }]);

  const shot = await call("browser_screenshot", {});
  expect(shot.evidence).toMatchObject([{ kind: "screenshot", artifact: { mediaType: "image/png" } }]);
  expect(shot.proof?.toString("latin1", 1, 4)).toBe("PNG");

  await expect(visitor(tools).call("browser_read", {})).rejects.toThrow(/No page is open/);
  await cancel();
  await expect(call("browser_act", { action: "click", target: "h1" })).rejects.toThrow(/Nothing was done/);
});

it("reaches no other host, by redirect, picture, script or socket", async () => {
  const forbidden = await html(() => "");
  const allowed = await site((request, response) => {
    if (request.url === "/away") return response.writeHead(302, { location: forbidden.url }).end();
    return response.setHeader("content-type", "text/html").end(`<img src="${forbidden.url}"><script>
      const socket = new Promise((resolve) => { new WebSocket("ws://${forbidden.host}").onclose = resolve; });
      Promise.allSettled([fetch("${forbidden.url}"), socket]).then(() => document.body.append("all tried"));
    </script>`);
  });
  const { call } = visitor(chromium({ allowHosts: [allowed.host] }));
  await expect(call("browser_open", { url: forbidden.url })).rejects.toThrow(/not on an allowed host/);
  await expect(call("browser_open", { url: `${allowed.url}/away` })).rejects.toThrow(/not allowed/);
  await call("browser_open", { url: allowed.url });
  await call("browser_read", { waitFor: "text=all tried" });
  expect(forbidden.received).toEqual([]);
});

it("reports a click as unknown when the page is lost after it was sent", async () => {
  const abort = new AbortController();
  const shop = await site((request, response) =>
    request.method === "POST"
      ? abort.abort()
      : response.setHeader("content-type", "text/html").end("<form method=post><button>Buy</button></form>"),
  );
  const { call } = visitor(chromium({ allowHosts: [shop.host] }));
  await call("browser_open", { url: shop.url });
  const click = await call("browser_act", { action: "click", target: "button" }, { signal: abort.signal });
  expect(click.status).toBe("unknown");
});

it("tells of a dialog, and answers OK only when asked to", async () => {
  const { url, host } = await html(
    () => `<button onclick="confirm('Delete it?') && this.replaceWith('Gone')">Delete</button>`,
  );
  const { call } = visitor(chromium({ allowHosts: [host] }));
  await call("browser_open", { url });
  const click = { action: "click", target: "button" };
  const cancelled = await call("browser_act", click);
  expect(cancelled.text).toMatch(/^\[The dialog "Delete it\?" was cancelled.*button "Delete"/s);
  const confirmed = await call("browser_act", { ...click, confirm: true });
  expect(confirmed.text).toMatch(/^\[The dialog "Delete it\?" got OK.*Gone/s);
});

it("closes a page that is idle", async () => {
  const { url, host } = await html(() => "hello");
  const { call } = visitor(chromium({ allowHosts: [host], idleMs: 1 }));
  await call("browser_open", { url });
  await expect
    .poll(() => call("browser_read", {}).catch(String), { timeout: 20_000 })
    .toMatch(/No page is open/);
});

it("closes its pages with the tool, and can open one again", async () => {
  const { url, host } = await html(() => "hello");
  const tools = chromium({ allowHosts: [host] });
  const { call } = visitor(tools);
  await call("browser_open", { url });
  await tools[0]?.close?.();
  await expect(call("browser_read", {})).rejects.toThrow(/No page is open/);
  expect((await call("browser_open", { url })).text).toContain("hello");
});

it("says so when Chromium is missing", async () => {
  const { url, host } = await html(() => "");
  const { call } = visitor(browser({ allowHosts: [host], executablePath: "/nowhere/chromium" }));
  await expect(call("browser_open", { url })).rejects.toThrow(/Check executablePath/);
});

it("reports an action as unknown when the page's handler outlasts it, and a refused one as an error", async () => {
  const stall = "fetch('/saved'); for (const until = Date.now() + 6000; Date.now() < until; );";
  const shop = await html(() => `<select onchange="${stall}"><option>a<option>b</select><input type=number>`);
  const { call } = visitor(chromium({ allowHosts: ["127.0.0.1"], timeoutMs: 4000 }));
  await call("browser_open", { url: shop.url });
  const act = (action, target, value) => call("browser_act", { action, target, value });

  await expect(act("fill", "input", "many")).rejects.toThrow(/Cannot type text/);
  await expect(act("select", "input", "b")).rejects.toThrow(/not a <select>/);
  await expect(act("select", "select", "c")).rejects.toThrow(/Timeout/);
  expect((await act("select", "select", "b")).status).toBe("unknown");
});
