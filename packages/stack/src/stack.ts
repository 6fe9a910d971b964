import { join, resolve } from "node:path";
import { messageOf, SuretyError } from "#base";
import { SERVICES, type ServiceName } from "#contracts";
import { claimDataFolder, type StackInfo } from "./claim.ts";
import { keptSecret, openDataFolder, realFolder } from "./data-folder.ts";
import { freePort, LOOPBACK, portProblem } from "./processes/ports.ts";
import { type Supervised, type Supervisor, supervise } from "./processes/supervisor.ts";
import { findBubblewrap } from "./programs/sandbox.ts";
import { killWhenJetStreamFails } from "./servers/jetstream-watch.ts";
import { requireRoom, type Server, type ServerOptions } from "./servers/launch.ts";
import { startNats } from "./servers/nats.ts";
import { startPostgres } from "./servers/postgres.ts";
import { startService } from "./service.ts";

/** Node 20's size. That of Node 24 adds over 100 MB to each busy service. */
export const YOUNG_GENERATION = "--max-semi-space-size=16";

/** The user's shell may hold these for another NATS, and the stack's own would refuse them. */
const ANOTHER_NATS_UNSET = Object.fromEntries(
  [
    "NATS_CA",
    "NATS_CERT",
    "NATS_KEY",
    "NATS_CREDS",
    "NATS_NKEY",
    "SURETY_NATS_DOMAIN",
    "SURETY_NATS_REPLICAS",
  ].map((name) => [name, undefined]),
);

export interface StackOptions extends Pick<StackInfo, "by"> {
  dataDir: string;
  /** The folder of the workspace `default`. */
  dir: string;
  config?: string;
  /** The gateway's port. 0 picks a free one. */
  port: number;
  /** A running server to use instead of starting one. */
  databaseUrl?: string;
  natsUrl?: string;
  /** Laid over this process's environment for the five services. */
  env?: NodeJS.ProcessEnv;
  /** The script that Node runs as `<bin> serve <service>`. */
  bin: string;
  /** Runs once the servers are up, before any service starts. */
  prepare(urls: { databaseUrl: string; natsUrl: string }): Promise<void> | void;
  /** A line that a service printed, or a notice for the user from the stack itself. */
  onLog(line: string, source: ServiceName | "stack"): void;
}

/** `pids` follows restarts. It lacks a server that the stack did not start. */
export interface Stack extends StackInfo {
  /** Drains the five services and starts them anew. If one fails, this throws and the stack keeps trying. */
  restartServices(): Promise<void>;
  stop(): Promise<void>;
}

/** Starts Postgres, NATS and the five services, and keeps them running. A failed start leaves nothing up. */
export async function startStack(options: StackOptions): Promise<Stack> {
  const dir = realFolder(options.dir);
  const dataDir = openDataFolder(options.dataDir);
  requireRoom("The stack", dataDir);
  const claim = await claimDataFolder(dataDir);
  const notify = (line: string) => options.onLog(line, "stack");
  const pids: StackInfo["pids"] = {};
  const servers: Supervisor[] = [];
  let services: Supervisor[] = [];
  let published: StackInfo | undefined;
  let stopped: Promise<void> | undefined;

  function keep(name: keyof typeof pids, start: Supervised["start"]): Supervisor {
    return supervise({
      start,
      onRestart: (reason) => notify(`${name} ${reason}; starting it again`),
      onStarted(pid) {
        pids[name] = pid;
        try {
          if (published) claim.publish(published);
        } catch (error) {
          notify(`Can't update stack.json: ${messageOf(error)}`);
        }
      },
    });
  }

  /** Resolves to the server's URL, which its restarts keep. */
  async function keepServer(name: "postgres" | "nats", start: (options: ServerOptions) => Promise<Server>) {
    let port: number | undefined;
    let url = "";
    const supervisor = keep(name, async () => {
      const server = await start({ dataDir, port, onLog: notify });
      ({ port, url } = server);
      return server;
    });
    servers.push(supervisor);
    await supervisor.started;
    return url;
  }

  async function startWatchedNats(serverOptions: ServerOptions): Promise<Server> {
    const server = await startNats(serverOptions);
    void killWhenJetStreamFails(server, () =>
      notify("NATS's JetStream has failed, as it does on a full disk"),
    );
    return server;
  }

  /** The services go first: they need the servers to record the work that they drain. */
  function stop(): Promise<void> {
    stopped ??= stopAll(services)
      .then(() => stopAll(servers))
      .then(() => claim.release());
    return stopped;
  }

  try {
    const port = await gatewayPort(options.port);
    const [databaseUrl, natsUrl, bwrap] = await Promise.all([
      options.databaseUrl ?? keepServer("postgres", startPostgres),
      options.natsUrl ?? keepServer("nats", startWatchedNats),
      findBubblewrap(notify),
    ]);
    await options.prepare({ databaseUrl, natsUrl });

    const apiKey = keptSecret(join(dataDir, "api.key"));
    const flags = [...(options.config ? ["--config", resolve(options.config)] : []), "--dir", dir];
    const envOf = (name: ServiceName) => ({
      ...process.env,
      SURETY_BWRAP: bwrap,
      ...options.env,
      DATABASE_URL: databaseUrl,
      NATS_URL: natsUrl,
      ...(!options.natsUrl && ANOTHER_NATS_UNSET),
      SURETY_DATA_DIR: dataDir,
      SURETY_HOST: LOOPBACK,
      SURETY_PORT: String(name === "gateway" ? port : 0),
      SURETY_API_KEY: name === "gateway" ? apiKey : undefined,
    });

    async function startServices(): Promise<void> {
      services = SERVICES.map((name) =>
        keep(name, (signal) =>
          startService({
            name,
            args: [YOUNG_GENERATION, resolve(options.bin), "serve", name, ...flags],
            env: envOf(name),
            signal,
            onLine: (line) => options.onLog(line, name),
          }),
        ),
      );
      await Promise.all(services.map((service) => service.started));
    }

    // Restarts take turns, because an editor that saves a file twice asks for two at once.
    let lastRestart = Promise.resolve();
    function restartServices(): Promise<void> {
      const restart = lastRestart.then(async () => {
        await stopAll(services);
        if (!stopped) await startServices();
      });
      lastRestart = restart.catch(() => undefined);
      return restart;
    }

    await startServices();
    published = {
      url: `http://${LOOPBACK}:${port}`,
      apiKey,
      workspaceId: "default",
      natsUrl,
      databaseUrl,
      pids,
      by: options.by,
    };
    claim.publish(published);
    return { ...published, restartServices, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function stopAll(supervisors: Supervisor[]): Promise<void> {
  await Promise.all(supervisors.map((supervisor) => supervisor.stop()));
}

async function gatewayPort(wanted: number): Promise<number> {
  if (wanted === 0) return freePort();
  const problem = await portProblem(wanted);
  if (!problem) return wanted;
  const cause = problem === "EADDRINUSE" ? "is in use" : `can't be used (${problem})`;
  throw new SuretyError(
    "port_taken",
    `Port ${wanted} ${cause}. Name another with --port, or --port 0 for any.`,
  );
}
