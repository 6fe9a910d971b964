import { expect, it, vi } from "vitest";
import { Puller } from "./puller.ts";

it("hands back a message that arrives while it stops, though a cluster has cut its subject at an @", async () => {
  const cut = { subject: "acme", reply: "$JS.ACK.INPUTS.gateway.1@surety.v1.input.ada" };
  const connection = {
    isClosed: () => false,
    publish: vi.fn(),
    subscribe: (_inbox, { callback }) => ({ drain: async () => callback(null, cut), unsubscribe() {} }),
  };
  const handle = vi.fn();
  const queue = { stream: { name: "INPUTS" }, name: "gateway" };
  const puller = new Puller({ connection, apiPrefix: "$JS.API", queue, slots: 1, async ensure() {}, handle });
  await vi.waitFor(() => expect(connection.publish).toHaveBeenCalled());

  await puller.stop();
  expect(connection.publish).toHaveBeenLastCalledWith("$JS.ACK.INPUTS.gateway.1", "-NAK");
  expect(handle).not.toHaveBeenCalled();
});
