import { expect, it } from "vitest";
import { freshStore } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { exchange, spend } from "../../packages/adapters/src/store/contract/usage.fixture.ts";
import { gatewayOn, jumpingClock, refusalOf } from "./gateway.fixture.ts";
import { eventually, installation } from "./nats.fixture.ts";

const UNFINISHED = { status: 409, code: "erasure_unfinished" };

it("says that an erasure is unfinished while a cancelled run has not ended", async () => {
  const [{ store }, clock] = [await freshStore(), jumpingClock()];
  const { client } = await gatewayOn({ store, clock });
  await client.submit({ runId: "r1", userId: "ann", request: "Hi" });

  const erasure = refusalOf(client.users.erase("ann"));
  await eventually(async () => (await client.events("r1")).at(-1).type).toBe("run.stopping");
  clock.jump(30_000);
  expect(await erasure).toMatchObject({ ...UNFINISHED, message: expect.stringContaining("have not ended") });
});

it("says that an erasure is unfinished while NATS is away, and keeps what the next one needs", async () => {
  const { client, store, server } = await installation();
  await spend(store, "r1", exchange(1, 1), { workspaceId: "default" });
  await server.stop();

  expect(await refusalOf(client.users.erase("ann"))).toMatchObject({
    ...UNFINISHED,
    message: expect.stringContaining("NATS"),
  });
  expect(await store.log.row({ workspaceId: "default", runId: "r1" })).toBeDefined();
});
