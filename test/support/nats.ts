import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { message, type reader } from "../../packages/adapters/src/nats/bus.fixture.ts";
import { connectNats, type Nats, type NatsOptions } from "../../packages/adapters/src/nats/index.ts";
import { findProgram, freePort } from "../../packages/stack/src/index.ts";
import { launch } from "../../packages/stack/src/servers/launch.ts";
import { freshFolder } from "./fresh.ts";

export const eventually = <Value>(probe: () => Value) =>
  expect.poll(probe, { timeout: 40_000, interval: 20 });

/** A server with this config, until the test ends. `jetstream` holds more of its settings, or is false for none. */
export async function natsWith(
  config: string,
  { jetstream = "", port = 0 }: { jetstream?: string | false; port?: number } = {},
) {
  const dir = freshFolder();
  const host = `127.0.0.1:${port || (await freePort())}`;
  const store = jetstream === false ? "" : `jetstream { store_dir: "${dir}"\n${jetstream} }`;
  writeFileSync(join(dir, "nats.conf"), `listen: ${host}\n${store}\n${config}`);
  const server = await launch({
    title: "NATS",
    program: await findProgram("nats-server"),
    args: ["--config", join(dir, "nats.conf")],
    logFile: join(dir, "nats.log"),
    readyText: "Server is ready",
  });
  onTestFinished(() => server.stop());
  return { ...server, host, port: Number(host.split(":")[1]), url: `nats://${host}` };
}

export async function open(options: NatsOptions) {
  const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const nats = await connectNats({ logger, ...options });
  onTestFinished(() => nats.close());
  return { nats, logger };
}

/** Posts again and again, as the sweep does. */
export function getsThrough(nats: Nats, mailbox: ReturnType<typeof reader>, seq: number, name = "planner") {
  return eventually(() => {
    nats.post(name, message(seq));
    return mailbox.seqs();
  }).toContain(seq);
}
