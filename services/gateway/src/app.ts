import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import { brief, isRecord, parseUserData, SuretyError } from "#base";
import { MAX_INPUT_BYTES, WORKSPACE_HEADER } from "#contracts";
import { UnavailableError } from "#runtime";
import { authorize, Callers } from "./callers/callers.ts";
import { RateLimit } from "./callers/limits.ts";
import { holderOf, ownTurn } from "./chat/participant.ts";
import { inputTooLarge, readJson } from "./commands/submit.ts";
import { documents } from "./documents/index.ts";
import { readBody } from "./http/body.ts";
import { consoleFiles } from "./http/console.ts";
import { problemResponse } from "./http/problems.ts";
import { protocolRoutes } from "./http/protocols.ts";
import { PARAMETERS, parametersOf, type Route, type Shared } from "./http/route.ts";
import { unlessSilent } from "./http/silence.ts";
import { ROUTES } from "./routes/index.ts";

/** What Node's server tells of a request. The process's own requests have none. */
export type Connection = { incoming?: { socket: { remoteAddress?: string } } };
type Hosted = { Bindings: Connection };

export function createApp(shared: Shared): Hono<Hosted> {
  const { runtime, settings } = shared;
  const callers = new Callers(runtime.store.tenants, settings);
  const rateLimit = new RateLimit();
  const app = new Hono<Hosted>({ strict: false });

  if (settings.cors?.length) {
    const origin = settings.cors.includes("*") ? "*" : settings.cors.map(originOf);
    const exposeHeaders = ["retry-after", "location", "content-disposition"];
    app.use(
      "/v1/*",
      cors({ origin, allowMethods: ["GET", "POST", "PUT", "DELETE"], exposeHeaders, maxAge: 600 }),
    );
  }

  // Many clients may share a proxy's address, so a key that was lately valid is never held to that address's limit.
  app.use(async (http, next) => {
    const address = http.env.incoming?.socket.remoteAddress;
    const isKnown = () => callers.wasValid(http.req.header("authorization"), http.req.query("token"));
    if (address === undefined || isKnown()) return next();
    await rateLimit.checkKeyless(address);
    await next();
    if (!isKnown()) await rateLimit.countKeyless(address);
  });

  async function identify(http: Context, token?: string) {
    const caller = await callers.identify(http.req.header("authorization"), token);
    await rateLimit.count(caller);
    return callers.actingIn(caller, http.req.header(WORKSPACE_HEADER));
  }

  const promptly = unlessSilent(runtime.clock, settings.isStoreSilent);
  for (const route of ROUTES) {
    const names = parametersOf(route);
    async function answer(http: Context) {
      const { token, ...query } = http.req.query();
      const params: Record<string, string> = http.req.param();
      const caller = await identify(http, token);
      authorize(caller, route, params.runId);
      if (!names.every((name) => PARAMETERS[name].safeParse(params[name]).success)) throw nothingAt(http);
      const holder = holderOf(caller);
      if (holder && params.runId) await ownTurn(runtime, holder, params.runId);
      if (route.takesMessages) await rateLimit.countMessage(caller);
      http.header("cache-control", "no-store");
      return route.handle({
        ...shared,
        http,
        callers,
        caller,
        params,
        query: queryOf(route, query),
        body: await bodyOf(route, http),
      });
    }
    app.on(route.method, patternOf(route.path), (http) => promptly(answer(http)));
  }

  for (const [path, build] of Object.entries(documents)) {
    let document: object | undefined;
    app.get(path, (http) => http.json((document ??= build())));
  }

  app.route("/", protocolRoutes({ ...shared, identify, fetch: (request) => app.fetch(request, {}) }));
  app.route("/", consoleFiles());

  app.notFound((http) => {
    const { path } = http.req;
    const allowed = ROUTES.filter((route) =>
      new RegExp(`^${route.path.replace(/\{\w+\}/g, "[^/]+")}$`).test(path),
    );
    if (allowed.length === 0) return problemResponse(nothingAt(http));
    const allow = allowed.map(({ method }) => method.toUpperCase()).join(", ");
    return problemResponse(new SuretyError("wrong_method", `This route takes ${allow}.`), { allow });
  });

  app.onError((error, http) => {
    if (error instanceof SuretyError && error.code !== "unavailable") return problemResponse(error);
    // The cause may name a host or hold a query, which are the operator's to see.
    runtime.logger.error({ err: error, method: http.req.method, path: http.req.path }, "A request failed");
    return problemResponse(
      error instanceof UnavailableError
        ? new SuretyError("unavailable", `${error.summary}. Try again shortly.`)
        : new SuretyError("internal_error", "The gateway failed. Its log has the cause."),
    );
  });

  return app;
}

/** As a browser sends it, though people write it with capitals or a last slash. */
function originOf(setting: string): string {
  const origin = URL.canParse(setting) ? new URL(setting).origin : "null";
  if (origin !== "null") return origin;
  throw new SuretyError(
    "invalid_setting",
    `The CORS origin ${JSON.stringify(setting)} is not valid. Write it as https://host or https://host:port.`,
  );
}

const patternOf = (path: string) => path.replace(/\{(\w+)\}/g, ":$1");

function nothingAt({ req }: Context): SuretyError {
  const path = JSON.stringify(brief(req.path, 200));
  return new SuretyError("not_found", `There is nothing at ${path}. /v1/openapi.json lists the routes.`);
}

/** A parameter with no value counts as absent, as a form or a template sends it. `a.b` is a field of `a`. */
function queryOf({ query: schema }: Route, query: Record<string, string>): unknown {
  const given = new Map<string, string | object>();
  for (const [written, value] of Object.entries(query).filter(([, value]) => value !== "")) {
    const [, name = written, field] = /^([^.]+)\.(.*)$/s.exec(written) ?? [];
    const others = given.get(name);
    given.set(name, field === undefined ? value : { ...(isRecord(others) && others), [field]: value });
  }
  return schema && parseUserData(schema, Object.fromEntries(given), "query");
}

async function bodyOf({ body: schema }: Route, http: Context): Promise<unknown> {
  if (!schema) return undefined;
  const bytes = await readBody(http.req.raw, MAX_INPUT_BYTES, inputTooLarge);
  return parseUserData(schema, bytes.length > 0 ? readJson(bytes) : {}, "body");
}
