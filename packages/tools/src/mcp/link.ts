import type { Client } from "@modelcontextprotocol/client";
import { connect, disconnect, isAlive } from "./connect.ts";
import type { Server } from "./server.ts";

/** A connection that is made on demand, made again when it is lost, and closed when idle. */
export class Link {
  readonly #server: Server;
  readonly #onIdle: () => void;
  #idleMs: number;
  #client?: Client;
  #readying?: Promise<Client>;
  #calls = 0;
  #idle?: NodeJS.Timeout;

  constructor(server: Server, idleMs: number, onIdle: () => void) {
    this.#onIdle = onIdle;
    this.#server = server;
    this.#idleMs = idleMs;
  }

  /** `send` is called once, and only when the server is known to listen: a failure before that sent nothing. */
  async use<Result>(send: (client: Client) => Promise<Result>): Promise<Result> {
    clearTimeout(this.#idle);
    // A server that is busy with a call may be slow to answer a ping, and must not be dropped for it.
    const busy = this.#calls++ > 0;
    try {
      this.#readying ??= this.#ready(busy).finally(() => {
        this.#readying = undefined;
      });
      return await send(await this.#readying);
    } finally {
      if (--this.#calls === 0) this.#idle = setTimeout(() => void this.#retire(), this.#idleMs).unref();
    }
  }

  /** Ends the connection, or has the last call that is under way end it. */
  async close(): Promise<void> {
    this.#idleMs = 0;
    clearTimeout(this.#idle);
    if (this.#calls === 0) await this.#drop(this.#client);
  }

  async #ready(busy: boolean): Promise<Client> {
    const known = this.#client;
    if (known?.transport && (busy || (await isAlive(known)))) return known;
    void this.#drop(known);
    const client = await connect(this.#server);
    if ("url" in this.#server) this.#watch(client);
    this.#client = client;
    return client;
  }

  /** Over HTTP, a call whose stream breaks would wait out its timeout. Closing the client fails it at once. */
  #watch(client: Client) {
    let checking = false;
    client.onerror = () => {
      if (checking || this.#calls === 0) return;
      checking = true;
      void isAlive(client).then((alive) => {
        checking = !alive;
        if (!alive) void this.#drop(client);
      });
    };
  }

  #retire(): Promise<void> {
    this.#onIdle();
    return this.#drop(this.#client);
  }

  async #drop(client: Client | undefined) {
    if (this.#client === client) this.#client = undefined;
    if (client) await disconnect(client);
  }
}
