import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { systemClock } from "#runtime";
import { freshNats } from "../../../test/support/fresh.ts";
import { type MemoryBus, memoryBus } from "./memory/bus.ts";
import { message, reader, storedEvent } from "./nats/bus.fixture.ts";
import { connectNats } from "./nats/index.ts";

const buses = {
  memory: async () => ({ bus: memoryBus(systemClock), close: async () => {} }),
  async nats() {
    const server = await freshNats();
    const bus = await connectNats({ url: server.url });
    return { bus, close: () => bus.close().then(() => server.stop()) };
  },
};

const eventually = <Value>(probe: () => Value) => expect.poll(probe, { timeout: 20_000, interval: 5 });
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

describe.each(Object.entries(buses))("the bus in %s", (_, open) => {
  let bus: MemoryBus;
  let close: () => Promise<unknown>;
  beforeAll(async () => void ({ bus, close } = await open()));
  afterAll(() => close());

  it("keeps a message until its mailbox has a consumer, and gives it to no other mailbox", async () => {
    const other = reader(bus, "executor-gpu");
    const sent = message(1, [storedEvent(1, { text: "退款 \u0000 \ud800", z: 1, a: 2 })]);
    bus.post("executor-default", sent);
    await eventually(() => bus.depth("executor-default")).toBe(1);

    const { messages } = reader(bus, "executor-default");

    await eventually(() => JSON.stringify(messages)).toBe(JSON.stringify([sent]));
    await eventually(() => bus.depth("executor-default")).toBe(0);
    expect(other.messages).toEqual([]);
  });

  it("leaves large events out of a message", async () => {
    const { messages } = reader(bus, "large");
    bus.post("large", message(1, [storedEvent(1, "文".repeat(30_000))]));
    await eventually(() => messages).toEqual([message(1)]);
  });

  it("takes no message for which it has no slot, so that another consumer can have it", async () => {
    const busy = reader(bus, "slots", { slots: 2, hold: true });
    for (const seq of upTo(6)) bus.post("slots", message(seq));
    await eventually(busy.seqs).toEqual([1, 2]);
    await eventually(() => bus.depth("slots")).toBe(4);

    busy.finishOne();
    await eventually(busy.seqs).toEqual([1, 2, 3]);
    const idle = reader(bus, "slots");

    await eventually(idle.seqs).toEqual([4, 5, 6]);
    expect(busy.seqs()).toEqual([1, 2, 3]);
    busy.finishAll();
  });

  it("fills every slot, however the messages trickle in", async () => {
    const busy = reader(bus, "trickle", { slots: 5, hold: true });
    for (const seq of upTo(8)) {
      if (seq > 5) busy.finishOne();
      bus.post("trickle", message(seq));
      await eventually(busy.seqs).toEqual(upTo(seq));
    }
    busy.finishAll();
  });

  it("gives each message to one of the consumers", async () => {
    const readers = upTo(3).map(() => reader(bus, "shared", { slots: 3 }));
    for (const seq of upTo(500)) bus.post("shared", message(seq));
    await eventually(() => readers.flatMap(({ seqs }) => seqs()).sort((a, b) => a - b)).toEqual(upTo(500));
  });

  it("goes on after a handler throws", async () => {
    const seen: number[] = [];
    bus.consume("throws", 1, async ({ seq }) => {
      seen.push(seq);
      throw new Error("broken");
    });
    for (const seq of upTo(3)) bus.post("throws", message(seq));
    await eventually(() => seen).toEqual([1, 2, 3]);
  });

  it("stops by waiting for running handlers, and leaves the rest to others", async () => {
    const leaving = reader(bus, "stop", { hold: true });
    bus.post("stop", message(1));
    await eventually(leaving.seqs).toEqual([1]);

    let stopped = false;
    const stopping = leaving.stop().then(() => (stopped = true));
    bus.post("stop", message(2));
    await eventually(reader(bus, "stop").seqs).toEqual([2]);
    expect(stopped).toBe(false);

    leaving.finishAll();
    await stopping;
    expect(leaving.seqs()).toEqual([1]);
  });

  it("signals whoever listens now, on that topic alone", async () => {
    const [early, late, elsewhere]: [unknown[], unknown[], unknown[]] = [[], [], []];
    bus.signal("run.acme.r1", "unheard");
    await bus.depth("any");
    const leave = bus.listen("run.acme.r1", (data) => early.push(data));
    bus.listen("run.acme.r1", (data) => late.push(data));
    for (const topic of ["run.acme.r2", "run.acme.*", "run.>", "run.acme.r1 x"]) {
      bus.listen(topic, (data) => elsewhere.push(data));
    }

    bus.signal("run.acme.r1", { seq: 1 });
    await eventually(() => early).toEqual([{ seq: 1 }]);
    leave();
    bus.signal("run.acme.r1", { seq: 2 });

    await eventually(() => late).toEqual([{ seq: 1 }, { seq: 2 }]);
    expect(early).toEqual([{ seq: 1 }]);
    expect(elsewhere).toEqual([]);
  });

  it("goes on after a listener throws", async () => {
    const heard: unknown[] = [];
    bus.listen("fragile", (data) => {
      heard.push(data);
      throw new Error("broken");
    });
    for (const count of upTo(2)) bus.signal("fragile", count);
    await eventually(() => heard).toEqual([1, 2]);
  });
});
