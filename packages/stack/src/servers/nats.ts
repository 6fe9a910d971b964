import { join } from "node:path";
import { keptSecret, newSecret, openDataFolder, writePrivate } from "../data-folder.ts";
import { freePort, LOOPBACK } from "../processes/ports.ts";
import { findProgram } from "../programs/find.ts";
import { keptPort, launch, requireRoom, type Server, type ServerOptions } from "./launch.ts";

/** More than any stream is given. */
const MAX_STORE_BYTES = 2 ** 40;

/** One node's place in a cluster. All nodes share the password, so that a client can move between them. */
export interface NatsClusterNode {
  routePort: number;
  peerPorts: number[];
  password: string;
}

export interface NatsServer extends Server {
  /** JetStream's files. Deleting this folder loses the streams and keeps the URL. */
  storeDir: string;
  logFile: string;
}

/** The `cluster` option for each of `size` nodes. Give each node its own data folder. */
export async function planNatsCluster(size: number): Promise<NatsClusterNode[]> {
  const ports = await Promise.all(Array.from({ length: size }, freePort));
  const password = newSecret();
  return ports.map((routePort) => ({
    routePort,
    peerPorts: ports.filter((port) => port !== routePort),
    password,
  }));
}

export async function startNats(options: ServerOptions & { cluster?: NatsClusterNode }): Promise<NatsServer> {
  const { cluster, onLog } = options;
  const dataDir = openDataFolder(options.dataDir);
  requireRoom("NATS", dataDir);
  const program = await findProgram("nats-server", { onLog });
  const password = cluster?.password ?? keptSecret(join(dataDir, "nats.password"));
  const port = await keptPort(join(dataDir, "nats.port"), options.port);
  const storeDir = join(dataDir, "nats");
  const logFile = join(dataDir, "nats.log");

  // The password goes in a file, because every user can read a command line.
  const configFile = join(dataDir, "nats.conf");
  const config = {
    listen: `${LOOPBACK}:${port}`,
    authorization: { user: "surety", password, timeout: 10 },
    // By default the streams' limits must fit the free disk, though they are seldom reached.
    jetstream: { max_file_store: MAX_STORE_BYTES },
    ...(cluster && clusterConfig(cluster)),
  };
  writePrivate(configFile, JSON.stringify(config, null, 2));

  const server = await launch({
    title: "NATS",
    program,
    args: ["--config", configFile, "--jetstream", "--store_dir", storeDir],
    // One thread carries more than the services beside it can, and each hop is spared waking a second.
    env: { GOMAXPROCS: "1" },
    logFile,
    readyText: "Server is ready",
  });
  return { ...server, port, storeDir, logFile, url: `nats://surety:${password}@${LOOPBACK}:${port}` };
}

function clusterConfig({ routePort, peerPorts, password }: NatsClusterNode) {
  return {
    server_name: `surety-${routePort}`,
    cluster: {
      name: "surety",
      listen: `${LOOPBACK}:${routePort}`,
      authorization: { user: "route", password, timeout: 10 },
      routes: peerPorts.map((port) => `nats-route://route:${password}@${LOOPBACK}:${port}`),
    },
  };
}
