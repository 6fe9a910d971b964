import { rmSync } from "node:fs";
import { AckPolicy, connect, DiscardPolicy, type StreamConfig } from "nats";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { freshNats, startNats } from "../../../../test/support/fresh.ts";
import { eventually, getsThrough, natsWith, open } from "../../../../test/support/nats.ts";
import { message, reader, storedEvent } from "./bus.fixture.ts";
import { connectNats, type InputMessage } from "./index.ts";

function stoppedAfterTest<Server extends { stop(): Promise<unknown> }>(server: Server) {
  onTestFinished(async () => {
    await server.stop();
  });
  return server;
}

/** Another program on the same server. */
async function outsider(url: string) {
  const { host, username, password } = new URL(url);
  const connection = await connect({ servers: host, user: username, pass: password });
  onTestFinished(() => connection.close());
  return connection;
}

const feedOf = (runId: string, seqs: number[]) =>
  seqs.map((seq) => ({ event: storedEvent(seq, {}, runId), cloudEvent: Buffer.from(`${seq}`) }));

describe("connecting", () => {
  it("waits for a server that is not up yet", async () => {
    const server = await freshNats();
    const { url, dataDir } = server;
    await server.stop();
    const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };

    const opening = open({ url, logger });
    await eventually(() => logger.warn).toHaveBeenCalledWith(expect.stringMatching(/^Waiting for NATS/));
    stoppedAfterTest(await startNats({ dataDir }));

    expect((await opening).nats.isConnected()).toBe(true);
  });

  it("names what waiting can't mend, and never the password", async () => {
    const { url, port } = stoppedAfterTest(await freshNats());
    await expect(connectNats({ url: `nats://surety:hunter2@127.0.0.1:${port}` })).rejects.toThrow(
      /^Can't connect to NATS at 127.0.0.1:\d+: 'Authorization Violation'. Check the credentials/,
    );
    await expect(connectNats({ url: "surety:hunter2@" })).rejects.toThrow(/^The NATS URL is not valid/);
    await expect(connectNats({ url, replicas: 3 })).rejects.toThrow(/one server/);
    await expect(connectNats({ url: url.replace("nats:", "tls:") })).rejects.toThrow(/TLS/);
  });

  it("names a server's lack of storage", async () => {
    const { url } = await natsWith("", { jetstream: "max_file_store: 100MB" });
    await expect(connectNats({ url })).rejects.toThrow(
      /^NATS has too little storage.*896 MB.*max_file_store/,
    );
  });
});

describe("mailboxes", () => {
  it("are skipped by a post to a worker that listens, and take it once that worker has gone", async () => {
    const { url } = stoppedAfterTest(await freshNats());
    const [{ nats: sender }, { nats: worker }] = [await open({ url }), await open({ url })];
    const planner = reader(worker, "planner");
    const received = [];
    const stopReceiving = worker.receive("w1", (...given) => received.push(given));
    await getsThrough(worker, planner, 1);

    sender.post("planner", message(2, [storedEvent(2)]), "w1");
    await eventually(() => received).toEqual([["planner", message(2, [storedEvent(2)])]]);
    await stopReceiving();
    sender.post("planner", message(3, [storedEvent(3)]), "w1");
    await eventually(() => planner.messages.filter(({ seq }) => seq > 1)).toEqual([message(3)]);
  });

  it("work again after the server restarts with its store wiped", async () => {
    const server = await freshNats();
    const { nats } = await open({ url: server.url });
    const planner = reader(nats, "planner");
    const heard: unknown[] = [];
    nats.listen("agents", (data) => heard.push(data));
    await getsThrough(nats, planner, 1);

    await server.stop();
    await eventually(() => nats.isConnected()).toBe(false);
    nats.post("planner", message(2));
    await expect(nats.publishEvents([feedOf("r1", [1])])).rejects.toMatchObject({ code: "unavailable" });
    rmSync(server.storeDir, { recursive: true });
    stoppedAfterTest(await startNats({ dataDir: server.dataDir }));

    await getsThrough(nats, planner, 3);
    nats.signal("agents", "changed");
    await eventually(() => heard).toEqual(["changed"]);
    await vi.waitFor(() => nats.publishEvents([feedOf("r1", [1])]), 20_000);
  });

  it("work again after somebody deletes their stream", async () => {
    const { url } = stoppedAfterTest(await freshNats());
    const { nats } = await open({ url });
    const planner = reader(nats, "planner");
    await getsThrough(nats, planner, 1);

    await (await (await outsider(url)).jetstreamManager()).streams.delete("SURETY_MAILBOXES");

    await getsThrough(nats, planner, 2);
  });

  it("of one disk lose their consumer after ten idle minutes, and no others do", async () => {
    const { url } = stoppedAfterTest(await freshNats());
    const { nats } = await open({ url });
    for (const name of ["executor-default", "executor-default@disk1"]) reader(nats, name);
    const { consumers } = await (await outsider(url)).jetstreamManager();

    await eventually(async () => {
      const all = await consumers.list("SURETY_MAILBOXES").next();
      return Object.fromEntries(all.map(({ name, config }) => [name, config.inactive_threshold ?? 0]));
    }).toEqual({ "executor-default": 0, "executor-default~disk1": 600e9 });
  });

  it("drop what is no message, and say so", async () => {
    const { url } = stoppedAfterTest(await freshNats());
    const { nats, logger } = await open({ url });
    const stream = (await outsider(url)).jetstream();
    for (const junk of ["{", "{}"]) await stream.publish("surety.internal.mailbox.planner", junk);
    nats.post("planner", message(1));

    await eventually(reader(nats, "planner", { slots: 1 }).seqs).toEqual([1]);
    expect(logger.error).toHaveBeenCalledTimes(2);
    await eventually(() => nats.depth("planner")).toBe(0);
  });
});

describe("the public subjects", () => {
  it("keep an input until a handler has succeeded with it", async () => {
    const { url } = stoppedAfterTest(await freshNats());
    const { nats } = await open({ url });
    const publisher = await outsider(url);
    await publisher.jetstream().publish("surety.v1.input.acme", "hello");

    const taken: InputMessage[] = [];
    nats.takeInputs(4, async (input) => {
      if (taken.push(input) === 1) throw new Error("the store is down");
    });

    await eventually(() => taken.map(({ workspaceId, deliveries }) => [workspaceId, deliveries])).toEqual([
      ["acme", 1],
      ["acme", 2],
    ]);
    const { streams } = await publisher.jetstreamManager();
    await eventually(async () => (await streams.info("SURETY_INPUTS")).state.messages).toBe(0);
  });

  it("store the feed in order, and make its stream anew when it is gone", async () => {
    const { url } = stoppedAfterTest(await freshNats());
    const { nats } = await open({ url });
    const { streams } = await (await outsider(url)).jetstreamManager();
    await streams.delete("SURETY_EVENTS");

    await expect(nats.publishEvents([feedOf("r1", [1, 2])])).rejects.toMatchObject({ code: "unavailable" });
    await nats.publishEvents([feedOf("r1", [1, 2])]);

    const stored = await Promise.all([1, 2].map((seq) => streams.getMessage("SURETY_EVENTS", { seq })));
    expect(stored.map((message) => [message.subject, message.string()])).toEqual([
      ["surety.v1.events.acme.r1.tool.finished", "1"],
      ["surety.v1.events.acme.r1.tool.finished", "2"],
    ]);
  });
});

describe("a feed that is nearly full", () => {
  const large = (seq: number) => ({ event: storedEvent(seq), cloudEvent: Buffer.alloc(10_000) });

  async function feedOfSize(config: Partial<StreamConfig>) {
    const { url } = stoppedAfterTest(await freshNats());
    const [{ nats }, other] = await Promise.all([open({ url }), outsider(url)]);
    const { streams, consumers } = await other.jetstreamManager();
    await streams.update("SURETY_EVENTS", config);
    let seq = 0;
    const publish = async (count: number) => {
      for (const last = seq + count; seq < last; ) await nats.publishEvents([[large(++seq)]]);
      return (await streams.info("SURETY_EVENTS")).state;
    };
    return { publish, consumers, other };
  }

  it("loses its oldest events in bulk", async () => {
    const { publish } = await feedOfSize({ max_bytes: 1_000_000 });
    expect(await publish(95)).toMatchObject({ first_seq: 12, last_seq: 95 });
  });

  it("keeps what a subscriber has not acknowledged", async () => {
    const { publish, consumers, other } = await feedOfSize({ max_bytes: 1_000_000 });
    await publish(80);
    await consumers.add("SURETY_EVENTS", { durable_name: "reader", ack_policy: AckPolicy.Explicit });
    const reader = await other.jetstream().consumers.get("SURETY_EVENTS", "reader");
    await reader.next();

    await publish(15);
    expect(await reader.info()).toMatchObject({ num_ack_pending: 1, num_pending: 94 });
  });

  it("keeps all where the operator would rather have new ones refused", async () => {
    const { publish } = await feedOfSize({ max_bytes: 1_000_000, discard: DiscardPolicy.New });
    expect(await publish(95)).toMatchObject({ first_seq: 1, last_seq: 95 });
  });
});
