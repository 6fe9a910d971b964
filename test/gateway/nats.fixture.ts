import { type ConnectionOptions, connect } from "nats";
import { expect, onTestFinished } from "vitest";
import { connectNats, type NatsOptions } from "../../packages/adapters/src/index.ts";
import { freshStore, openForTest } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { freshNats } from "../support/fresh.ts";
import { gatewayOn } from "./gateway.fixture.ts";

export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 30_000, interval: 25 });

/** Another system, which knows only the public subjects. */
export async function outsiderOn(url: string, options?: ConnectionOptions) {
  const { host, username: user, password: pass } = new URL(url);
  const connection = await connect({ servers: host, user, pass, ...options });
  onTestFinished(() => connection.close());
  const stream = connection.jetstream();
  return {
    connection,

    /** Resolves once JetStream has stored it. */
    publish: (input: unknown, workspaceId = "default", more?: Parameters<typeof stream.publish>[2]) =>
      stream.publish(
        `surety.v1.input.${workspaceId}`,
        typeof input === "string" || input instanceof Uint8Array ? input : JSON.stringify(input),
        more,
      ),

    /** A list that grows with what the stream holds on these subjects, from its start. */
    async read(name: "SURETY_EVENTS" | "SURETY_REJECTED") {
      const consumer = await stream.consumers.get(name);
      const taken = [];
      const messages = await consumer.consume({
        callback: (message) => void taken.push({ natsSubject: message.subject, ...message.json<object>() }),
      });
      onTestFinished(() => messages.stop());
      return taken;
    },

    inputsLeft: async () => {
      return (await (await connection.jetstreamManager()).streams.info("SURETY_INPUTS")).state.messages;
    },
  };
}

/** A gateway with connections of its own, as a process has. */
export async function gatewayBetween(databaseUrl: string, natsOptions: NatsOptions) {
  const store = await openForTest({ url: databaseUrl });
  const nats = await connectNats(natsOptions);
  onTestFinished(() => nats.close());
  return { ...(await gatewayOn({ store, bus: nats, nats, feed: store.feed })), store, nats };
}

/** Postgres, NATS, a gateway and an outsider. `another` starts one more gateway. */
export async function installation() {
  const [{ url, query }, server] = await Promise.all([freshStore(), freshNats()]);
  onTestFinished(() => server.stop());
  const another = () => gatewayBetween(url, { url: server.url });
  const gateway = await another();
  return { ...gateway, databaseUrl: url, query, server, another, outsider: await outsiderOn(server.url) };
}
