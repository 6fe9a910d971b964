import { type Context, Hono } from "hono";
import { etag } from "hono/etag";
import { SuretyError } from "#base";
import { createClient } from "#client";
import { MAX_INPUT_BYTES } from "#contracts";
import { authorize, type Caller, requireScope } from "../callers/callers.ts";
import { inputTooLarge, readJson } from "../commands/submit.ts";
import { readBody } from "./body.ts";
import type { Shared } from "./route.ts";

type Gateway = Shared & {
  identify: (http: Context) => Promise<Caller>;
  fetch: (request: Request) => Response | Promise<Response>;
};

/** MCP and A2A. Both are clients of the gateway's own API, under the caller's key. Their code loads on first use. */
export function protocolRoutes({ identify, fetch, watches, settings }: Gateway): Hono {
  async function peerOf(http: Context) {
    const caller = await identify(http);
    authorize(caller, { access: ["submit"] }, undefined);
    requireScope(caller, "read");
    const client = createClient({
      url: "http://gateway",
      apiKey: http.req.header("authorization")?.split(/ +/)[1] ?? "",
      workspaceId: caller.workspaceId,
      fetch: async (url, init) => fetch(new Request(url, init)),
    });
    return { client, id: `${caller.workspaceId}/${caller.id}`, stopping: watches.stopping };
  }
  const bodyOf = (http: Context) => readBody(http.req.raw, MAX_INPUT_BYTES, inputTooLarge);
  const app = new Hono({ strict: false });

  app.all("/mcp", async (http) => {
    if (!mayCall(http.req.header("origin"), settings.cors))
      throw new SuretyError(
        "forbidden",
        "Pages of this origin may not call the gateway. Add it to the CORS origins.",
      );
    const peer = await peerOf(http);
    const body = http.req.method === "POST" ? readJson(await bodyOf(http)) : undefined;
    return (await import("#protocols")).serveMcp(peer, http.req.raw, body);
  });

  app.get("/a2a/:agentId/.well-known/agent-card.json", etag(), async (http) => {
    const peer = await peerOf(http);
    const card = await (await import("#protocols")).agentCard(
      peer,
      http.req.param("agentId"),
      originOf(http),
    );
    return http.json(card, 200, { "cache-control": "private, max-age=60" });
  });

  app.post("/a2a/:agentId", async (http) => {
    const peer = await peerOf(http);
    const body = new TextDecoder().decode(await bodyOf(http));
    const call = { agentId: http.req.param("agentId"), origin: originOf(http), request: http.req.raw, body };
    return (await import("#protocols")).serveA2a(peer, call);
  });

  return app;
}

/** As the caller sees it, behind a proxy too. Only that caller is told it. */
function originOf({ req }: Context): string {
  const forwarded = (name: string) => req.header(`x-forwarded-${name}`)?.split(",")[0]?.trim();
  const { protocol, host } = new URL(req.url);
  return `${forwarded("proto") ?? protocol.slice(0, -1)}://${forwarded("host") ?? host}${forwarded("prefix") ?? ""}`;
}

/** MCP demands this of every server, against pages that reach it by rebinding a name of their own. */
function mayCall(origin: string | undefined, cors: readonly string[] = []): boolean {
  if (!origin || /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(origin)) return true;
  return cors.some((allowed) => allowed === "*" || allowed.toLowerCase().replace(/\/$/, "") === origin);
}
