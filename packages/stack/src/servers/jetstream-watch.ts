import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "./launch.ts";

const CHECK_EVERY_MS = 2000;

/**
 * A write to a full disk switches JetStream off until NATS restarts, so this stops such a server for its
 * supervisor to start again. It asks the server, because the log is on that disk too.
 */
export async function stopWhenJetStreamIsOff(server: Server, onStop: () => void): Promise<void> {
  const exited = new AbortController();
  void server.exited.then(() => exited.abort());
  const { signal } = exited;
  let wasOff = false;
  while (await sleep(CHECK_EVERY_MS, true, { signal }).catch(() => false)) {
    // A server that is shutting down also ends JetStream first, so one look is not enough.
    const isOff = await isJetStreamOff(server.url);
    if (wasOff && isOff) {
      onStop();
      return server.stop();
    }
    wasOff = isOff;
  }
}

/** Only the server's own word counts. One that is slow is left alone. */
async function isJetStreamOff(url: string): Promise<boolean> {
  const { connect, NatsError } = await import("nats");
  const { host, username: user, password: pass } = new URL(url);
  try {
    const connection = await connect({
      servers: host,
      user,
      pass,
      reconnect: false,
      timeout: CHECK_EVERY_MS,
    });
    await connection.jetstreamManager({ timeout: CHECK_EVERY_MS }).finally(() => connection.close());
    return false;
  } catch (error) {
    return error instanceof NatsError && error.code === "503";
  }
}
