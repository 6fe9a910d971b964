import type { Logger } from "pino";
import { SuretyError } from "#base";
import { openTelemetry, type Subscription, UnavailableError } from "#runtime";
import { type Places, preparePlaces } from "../folders.ts";
import { checkModels, type Project } from "../project.ts";
import {
  type Agents,
  type Host,
  hostGateway,
  hostWorker,
  openAgents,
  type ServiceName,
} from "../services.ts";
import { type Connections, connectBoth, untilAvailable } from "./connections.ts";
import { type HttpServer, openHttpServer, type Probes } from "./http-server.ts";
import type { Settings } from "./settings.ts";

const GATEWAY_PORT = 7878;

export type ServeOptions = { project: Project; places: Places; settings: Settings; logger: Logger };

/** `stop` drains: the service takes no more work, and finishes what it holds. */
export type Service = Subscription & { port: number };

/** Runs one service against Postgres and NATS. It resolves once the service takes work. */
export async function serve(name: ServiceName, options: ServeOptions): Promise<Service> {
  const { project, places, settings, logger } = options;
  if (name === "gateway") operatorKeyOf(settings);
  if (name === "planner") checkModels(project);
  if (name === "executor") preparePlaces(places);

  const probes: Probes = { whyNotReady: async () => "Starting: waiting for Postgres and NATS." };
  const port = settings.SURETY_PORT ?? (name === "gateway" ? GATEWAY_PORT : 0);
  const server = await openHttpServer(settings.SURETY_HOST, port, probes);

  const opened: { close(): Promise<void> }[] = [server];
  async function closeAll() {
    for (const each of opened) await each.close();
  }
  try {
    const connections = await connectBoth(settings, logger);
    const { store, nats } = connections;
    opened.push(nats, store);
    const telemetry = await openTelemetry({ service: name, logger, store });
    opened.push(telemetry);
    const agents = openAgents(project, store, nats);
    const environment = { store, bus: nats, loader: agents.loader, logger, onCommit: telemetry.onCommit };
    const host = { project, environment };
    // Postgres may go away again. A service is done with it before it starts any work, so it can begin anew.
    const service = await untilAvailable(async () => {
      for (const { message } of (await agents.catalog?.breakages()) ?? []) logger.error(message);
      if (name === "gateway") return serveGateway(host, agents, connections, settings, server);
      return hostWorker(name, host, {
        places,
        slots: settings.SURETY_SLOTS,
        pools: settings.SURETY_POOLS,
        retryForMs: settings.SURETY_MODEL_RETRY_MS,
      });
    }, logger);
    probes.metrics = telemetry.metrics;
    probes.whyNotReady = () => lostServer(connections);
    return {
      port: server.port,
      async stop() {
        probes.whyNotReady = async () => "Draining.";
        await service.stop();
        await closeAll();
      },
    };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

async function serveGateway(
  host: Host,
  { catalog }: Agents,
  { store, nats }: Connections,
  settings: Settings,
  server: HttpServer,
) {
  await catalog?.seed(host.project.config.agents ?? [], "surety serve");
  const requestsPerSecond = settings.SURETY_REQUESTS_PER_SECOND;
  const gateway = await hostGateway(host, {
    operatorKey: operatorKeyOf(settings),
    catalog,
    cors: settings.SURETY_CORS,
    limits: requestsPerSecond ? { requestsPerSecond } : undefined,
    nats,
    feed: store.feed,
    isStoreSilent: store.isSilent,
    schedules: host.project.config.schedules ?? {},
  });
  const { getRequestListener } = await import("@hono/node-server");
  const listener = getRequestListener(gateway.fetch);
  server.mount((request, response) => void listener(request, response));
  return gateway;
}

function operatorKeyOf({ SURETY_API_KEY }: Settings): string {
  if (SURETY_API_KEY) return SURETY_API_KEY;
  throw new SuretyError(
    "invalid_setting",
    "SURETY_API_KEY is not set. Set it to a long random string: it is the operator's key.",
  );
}

/** The cause stays in the log, because a probe needs no key. */
async function lostServer({ store, nats }: Connections): Promise<string | undefined> {
  if (!nats.isConnected()) return "NATS is out of reach.";
  if (!(await nats.hasStreams())) return "NATS's JetStream can't be used.";
  return store.ping().then(
    () => undefined,
    (error: unknown) =>
      `Postgres can't be used. ${error instanceof UnavailableError ? error.summary : "Its log has the cause"}.`,
  );
}
