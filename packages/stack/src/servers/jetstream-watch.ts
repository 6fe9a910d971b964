import { setTimeout as sleep } from "node:timers/promises";
import { readIfPresent } from "../data-folder.ts";
import type { NatsServer } from "./nats.ts";

const CHECK_EVERY_MS = 2000;
const ANSWER_WITHIN_MS = 4000;

/**
 * One write to a full disk breaks JetStream until NATS restarts, so this kills such a server for its supervisor
 * to start again. NATS 2.9 then hangs, even when asked to stop. Later ones answer, and only log the failed writes.
 */
export async function killWhenJetStreamFails(server: NatsServer, onKill: () => void): Promise<void> {
  const exited = new AbortController();
  void server.exited.then(() => exited.abort());
  const { signal } = exited;
  let wasBroken = false;
  while (await sleep(CHECK_EVERY_MS, true, { signal }).catch(() => false)) {
    const isBroken =
      readIfPresent(server.logFile)?.includes("no space left on device") ||
      (await isJetStreamSilent(server.url));
    // One look is not enough: a server that shuts down also ends JetStream first.
    if (wasBroken && isBroken && !signal.aborted) {
      onKill();
      process.kill(server.pid, "SIGKILL");
      return;
    }
    wasBroken = isBroken;
  }
}

/** A server that doesn't answer at all is only slow or frozen, and is left alone. */
async function isJetStreamSilent(url: string): Promise<boolean> {
  const { connect } = await import("nats");
  const { host: servers, username: user, password: pass } = new URL(url);
  const timeout = ANSWER_WITHIN_MS;
  const connection = await connect({ servers, user, pass, timeout, reconnect: false }).catch(() => undefined);
  if (!connection) return false;
  const [answer] = await Promise.allSettled([connection.jetstreamManager({ timeout })]);
  await connection.close();
  return answer.status === "rejected";
}
