import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { isRecord, messageOf, SuretyError } from "#base";
import type { Problem } from "#contracts";

/** Longer than a load balancer keeps an idle connection, so that it never sends on one that is closing. */
const KEEP_ALIVE_MS = 75_000;
const CLOSE_GRACE_MS = 5_000;
const BACKLOG = 4096;
const PROBE_PATHS = ["/healthz", "/readyz", "/metrics"];

/** The service can replace either as it starts and stops. */
export type Probes = {
  /** Why the service can't take work now, or undefined if it can. */
  whyNotReady: () => Promise<string | undefined>;
  metrics?: () => Promise<Response>;
};

export type HttpServer = {
  port: number;
  /** Hands every other path to the gateway. */
  mount(listener: RequestListener): void;
  close(): Promise<void>;
};

/** A service's HTTP port. It opens before the service starts, so that a probe can tell waiting from dead. */
export async function openHttpServer(host: string, port: number, probes: Probes): Promise<HttpServer> {
  async function probe(path: string): Promise<[status: number, text: string]> {
    if (path === "/healthz") return [200, "alive\n"];
    if (path === "/metrics" && probes.metrics) return [200, await (await probes.metrics()).text()];
    const reason = await probes.whyNotReady();
    if (reason) return [503, `${reason}\n`];
    return path === "/readyz"
      ? [200, "ready\n"]
      : [404, "This service has /healthz, /readyz and /metrics.\n"];
  }

  let gateway: RequestListener | undefined;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const [path = ""] = (request.url ?? "").split("?", 1);
    const isProbe = PROBE_PATHS.includes(path);
    if (gateway && !isProbe) return gateway(request, response);
    probe(path).then(
      ([status, text]) =>
        status === 503 && !isProbe ? putOff(response, text.trim()) : reply(response, status, text),
      () => reply(response, 500, "The probe failed.\n"),
    );
  });
  await once(server.listen({ host, port, backlog: BACKLOG }), "listening").catch((error: unknown) => {
    const cause =
      isRecord(error) && error.code === "EADDRINUSE" ? "is in use" : `can't be used (${messageOf(error)})`;
    throw new SuretyError(
      "port_taken",
      `Port ${port} of ${host} ${cause}. Name another with --port or SURETY_PORT.`,
    );
  });

  return {
    port: (server.address() as AddressInfo).port,
    mount: (listener) => void (gateway = listener),
    async close() {
      const idle = setInterval(() => server.closeIdleConnections(), 20);
      const overdue = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await once(server.close(), "close");
      clearInterval(idle);
      clearTimeout(overdue);
    },
  };
}

function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; version=0.0.4; charset=utf-8" }).end(text);
}

/** As the gateway itself would say it, so that its clients know to try again. */
function putOff(response: ServerResponse, detail: string): void {
  const problem: Problem = {
    type: "about:blank",
    title: "Service Unavailable",
    status: 503,
    code: "unavailable",
    detail,
  };
  response
    .writeHead(problem.status, { "content-type": "application/problem+json", "retry-after": "1" })
    .end(JSON.stringify(problem));
}
