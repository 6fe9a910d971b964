import { z } from "zod";
import { AllowHosts, allowedUrl, listHosts, parseUserData } from "#base";
import { Callback, defineTool, type Tool, type ToolContext, toolOutput } from "#contracts";
import { SHARED_OPTIONS, TIMEOUT_MARGIN_MS } from "../settings.ts";
import { exchange, isRead } from "./exchange.ts";
import { causeOf, mayHaveArrived } from "./failure.ts";
import { resultOf } from "./result.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
/** The connection's own headers: one that is given could send a request past the allow-list. */
const RESERVED = ["host", "connection", "content-length", "transfer-encoding", "upgrade", "expect"];

const HeaderValues = z.record(
  z.string().regex(/^[\w-]+$/),
  z.string().regex(/^[\t -~]*$/, "use printable ASCII on one line"),
);
type HeaderValues = z.infer<typeof HeaderValues>;

const Options = z.strictObject({
  allowHosts: AllowHosts,
  name: z.string().optional(),
  headers: z.union([HeaderValues, Callback]).optional(),
  ...SHARED_OPTIONS,
});
export type HttpOptions = Omit<z.input<typeof Options>, "headers"> & {
  /** Sent with every request, over the model's own. A function can read `secret(name)`. */
  headers?: HeaderValues | ((context: ToolContext, url: URL) => HeaderValues | Promise<HeaderValues>);
};

const Arguments = z
  .strictObject({
    url: z.string().max(16_000),
    method: z
      .preprocess(
        (method) => (typeof method === "string" ? method.toUpperCase() : method),
        z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]),
      )
      .default("GET"),
    headers: HeaderValues.optional(),
    body: z
      .union([z.string(), z.record(z.string(), z.unknown()), z.array(z.unknown())])
      .optional()
      .describe("Text is sent as it is, anything else as JSON."),
  })
  .refine(({ method, body }) => !(isRead(method) && body), "a GET or HEAD has no body; give another method");

/** Makes HTTP requests to the allowed hosts. `approval` applies to those that write. */
export function http(options: HttpOptions): Tool {
  const {
    allowHosts,
    name = "http",
    approval = false,
    pool,
    timeoutMs = DEFAULT_TIMEOUT_MS,
  } = parseUserData(Options, options, "options of http()");
  const configured = options.headers ?? {};
  return defineTool({
    name,
    description: `Make an HTTP request, and get its status, headers and body. Allowed hosts: ${listHosts(allowHosts)}.`,
    input: Arguments,
    effect: ({ method }) => (isRead(method) ? "read" : "write"),
    approval: ({ method }) => approval && !isRead(method),
    pool,
    timeoutMs: timeoutMs + TIMEOUT_MARGIN_MS,
    async run({ method, ...given }, context) {
      const url = allowedUrl(allowHosts, given.url);
      const isJson = typeof given.body === "object";
      const body = typeof given.body === "object" ? JSON.stringify(given.body) : given.body || undefined;
      const headers = merged(
        isJson ? { "content-type": "application/json" } : {},
        given.headers ?? {},
        isRead(method) ? {} : { "idempotency-key": context.idempotencyKey },
        typeof configured === "function" ? checkHeaders(await configured(context, url)) : configured,
      );
      const timeout = AbortSignal.timeout(timeoutMs);
      const signal = AbortSignal.any([context.signal, timeout]);
      signal.throwIfAborted();
      const request = { url, method, headers, body };
      return exchange(request, allowHosts, signal).then(
        (answer) => resultOf(request, answer, context),
        (error) => {
          const failure = `${method} ${url.href} got no answer: ${causeOf(error)}.`;
          return !isRead(method) && mayHaveArrived(error)
            ? toolOutput({ status: "unknown", text: `${failure} It may have taken effect.` })
            : toolOutput({ status: timeout.aborted ? "timeout" : "error", text: failure });
        },
      );
    },
  });
}

/** Anything else would send the request without its credentials, or with "undefined" for them. */
function checkHeaders(given: unknown): HeaderValues {
  const values = given instanceof Headers ? Object.fromEntries(given) : given;
  const Values = z.record(z.string(), z.union([z.string(), z.number().transform(String)]));
  return parseUserData(Values, values, "result of the headers function of http()");
}

function merged(...layers: HeaderValues[]): Headers {
  const headers = new Headers();
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer))) headers.set(name, value);
  for (const name of RESERVED) headers.delete(name);
  // A kept connection that the server has just closed would turn a write into an unknown effect.
  headers.set("connection", "close");
  return headers;
}
