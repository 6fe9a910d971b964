import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AwsClient } from "aws4fetch";
import pg from "pg";
import { freePort } from "../../packages/stack/src/index.ts";
import { spawnChild } from "../../packages/stack/src/processes/child.ts";

/* The servers that a fleet rents. Their programs, `pgbouncer` and `weed`, must be on PATH. */

const START_MS = 90_000;

async function startServer(program, args, folder, isUp) {
  const options = { stdio: "ignore", stopSignal: "SIGTERM", graceMs: 500 } as const;
  const server = await spawnChild(program, args, options).catch(() => {
    throw new Error(`This test needs ${program} on PATH.`);
  });
  const stop = () => server.stop().then(() => rmSync(folder, { recursive: true, force: true }));
  for (const deadline = Date.now() + START_MS; !(await isUp().catch(() => false)); await sleep(100)) {
    if (Date.now() < deadline && server.child.exitCode === null) continue;
    await stop();
    throw new Error(`${program} did not start.`);
  }
  return { ...server, stop };
}

/** PgBouncer in transaction mode, with 15 connections to each database. `urlOf` gives a database's URL through it. */
export async function startPooler(postgresUrl: string) {
  const { hostname, port: target, username, password } = new URL(postgresUrl);
  const [folder, port] = [mkdtempSync(join(tmpdir(), "surety-pooler-")), await freePort()];
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "users"), `"${username}" "${password}"\n`);
  const settings = {
    listen_addr: hostname,
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "scram-sha-256",
    auth_file: join(folder, "users"),
    pool_mode: "transaction",
    default_pool_size: 15,
    max_client_conn: 1000,
    server_idle_timeout: 5,
    server_login_retry: 1,
    ignore_startup_parameters: "options",
    // Whatever relies on a session then fails every time.
    server_reset_query_always: 1,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name} = ${value}`);
  const file = join(folder, "pgbouncer.ini");
  writeFileSync(
    file,
    ["[databases]", `* = host=${hostname} port=${target}`, "[pgbouncer]", ...lines].join("\n"),
  );
  const urlOf = (url: string) => url.replace(`:${target}/`, `:${port}/`);
  const asUser = process.getuid?.() === 0 ? ["--user", "nobody"] : [];
  const server = await startServer("pgbouncer", [...asUser, file], folder, async () => {
    const client = new pg.Client(urlOf(postgresUrl));
    await client.connect();
    return client.end().then(() => true);
  });
  return { ...server, urlOf };
}

/** SeaweedFS, with a bucket that only signed requests reach. `env` points Surety at it. */
export async function startS3() {
  const folder = mkdtempSync(join(tmpdir(), "surety-s3-"));
  mkdirSync(join(folder, "data"));
  const [accessKeyId, secretAccessKey] = ["test", "test-secret"];
  const credentials = [{ accessKey: accessKeyId, secretKey: secretAccessKey }];
  const identities = [{ name: "test", credentials, actions: ["Admin", "Read", "Write", "List"] }];
  writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities }));
  const names = ["s3", "master", "volume", "filer"].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = await Promise.all(names.map(freePort));
  const args = [
    "server",
    "-s3",
    "-ip=127.0.0.1",
    "-ip.bind=127.0.0.1",
    "-master.telemetry=false",
    "-s3.port.iceberg=0",
    "-master.electionTimeout=100ms",
    "-master.volumeSizeLimitMB=1024",
    "-volume.max=100",
    `-dir=${folder}/data`,
    `-s3.config=${folder}/s3.json`,
    ...names.map((name, index) => `-${name}=${ports[index]}`),
  ];
  const origin = `http://127.0.0.1:${ports[0]}`;
  const client = new AwsClient({ accessKeyId, secretAccessKey, service: "s3", retries: 0 });
  const server = await startServer("weed", args, folder, async () => {
    await client.fetch(`${origin}/record`, { method: "PUT" });
    return (await client.fetch(`${origin}/record/up`, { method: "PUT", body: "x".repeat(10_000) })).ok;
  });
  return {
    ...server,
    env: {
      SURETY_ARTIFACTS: "s3://record/artifacts",
      AWS_ENDPOINT_URL: origin,
      AWS_ACCESS_KEY_ID: accessKeyId,
      AWS_SECRET_ACCESS_KEY: secretAccessKey,
    },
    read: async (key: string) => (await client.fetch(`${origin}/record/${key}`)).text(),
    async keys(prefix = "artifacts/") {
      const listing = await (await client.fetch(`${origin}/record?list-type=2&prefix=${prefix}`)).text();
      return listing.match(/(?<=<Key>)[^<]+/g) ?? [];
    },
  };
}
