import { setTimeout as sleep } from "node:timers/promises";
import { type ConnectionOptions, connect, ErrorCode, type NatsConnection } from "nats";
import type { Logger } from "pino";
import { isRecord, messageOf, SuretyError } from "#base";
import { UnavailableError } from "#runtime";
import { authenticatorOf, type CredentialFiles } from "./credentials.ts";

export type NatsOptions = CredentialFiles & {
  /** `nats://user:password@host:4222`, or `tls://…`. For a cluster, several with commas between them. */
  url: string;
  /** How many servers hold each stream. New streams get 1, and existing ones keep theirs, if absent. */
  replicas?: number;
  /** The JetStream domain that holds the streams, for a leaf node whose hub has them. */
  domain?: string;
  /** Paths of PEM files. Giving any of them requires TLS. */
  tls?: { caFile?: string; certFile?: string; keyFile?: string };
  logger?: NatsLogger;
  /** Ends the wait for a server that isn't up yet. */
  signal?: AbortSignal;
};

export type NatsLogger = Pick<Logger, "info" | "warn" | "error">;

export const RETRY_MS = 250;

/** The errors of a server that is still starting. Waiting does not help with any other. */
const NOT_UP_YET = new Set<unknown>([
  ErrorCode.ConnectionRefused,
  ErrorCode.ConnectionTimeout,
  ErrorCode.Timeout,
  ErrorCode.Disconnect,
  ..."EAI_AGAIN ECONNREFUSED ECONNRESET EHOSTUNREACH ENETUNREACH ENOTFOUND EPIPE ETIMEDOUT".split(" "),
]);

/** Waits for the server. After that the connection reconnects without limit. */
export async function dial({ url, tls, logger, signal, ...files }: NatsOptions): Promise<NatsConnection> {
  const options = { ...connectionOptions(url, tls), authenticator: authenticatorOf(files) };
  const where = options.servers.join(", ");
  for (let tries = 0; ; tries++) {
    try {
      return await connect(options);
    } catch (error) {
      if (!(isRecord(error) && NOT_UP_YET.has(error.code))) {
        throw new SuretyError(
          "nats_refused",
          `Can't connect to NATS at ${where}: ${messageOf(error)}. Check the credentials and the TLS files.`,
          { cause: error },
        );
      }
      // The client can't tell a server that is slow from one that hangs up for want of a certificate.
      const mayWantOne = options.tls && error.code === ErrorCode.Timeout;
      const cause = messageOf(error) + (mayWantOne ? " (it may want another client certificate)" : "");
      if (tries % 40 === 0) logger?.warn(`Waiting for NATS at ${where}: ${cause}`);
      await sleep(RETRY_MS, undefined, { signal }).catch(() => {
        const message = `NATS at ${where} is unavailable: ${cause}. Check its URL, and that it is running.`;
        throw new UnavailableError(message, { cause: error });
      });
    }
  }
}

function connectionOptions(
  urls: string,
  files: NatsOptions["tls"],
): ConnectionOptions & { servers: string[] } {
  const servers = urls.split(",").map(parseUrl);
  const { user, pass } = servers.find((server) => server.user) ?? {};
  const tls = Object.fromEntries(Object.entries(files ?? {}).filter(([, path]) => path));
  const secure = Object.keys(tls).length > 0 || servers.some((server) => server.secure);
  return {
    name: "surety",
    servers: servers.map((server) => server.host),
    ...(pass ? { user, pass } : { token: user }),
    ...(secure && { tls }),
    timeout: 5000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: RETRY_MS,
    ignoreAuthErrorAbort: true,
    // After three unanswered pings the client moves to another server.
    pingInterval: 5000,
    noAsyncTraces: true,
  };
}

function parseUrl(text: string) {
  try {
    const { protocol, host, username, password } = new URL(text.trim());
    if (host && ["nats:", "tls:"].includes(protocol)) {
      const [user, pass] = [username, password].map(decodeURIComponent);
      return { host, user, pass, secure: protocol === "tls:" };
    }
  } catch {
    // The error below reports this without the password.
  }
  throw new SuretyError(
    "invalid_setting",
    "The NATS URL is not valid. Write it as nats://user:password@host:4222, with the password percent-encoded.",
  );
}
