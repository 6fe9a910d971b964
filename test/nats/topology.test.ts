import { connect } from "nats";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { reader, storedEvent } from "../../packages/adapters/src/nats/bus.fixture.ts";
import { dial } from "../../packages/adapters/src/nats/connection.ts";
import { type InputMessage, pingNats } from "../../packages/adapters/src/nats/index.ts";
import { Link, managerOf } from "../../packages/adapters/src/nats/link.ts";
import { freePort, planNatsCluster } from "../../packages/stack/src/index.ts";
import { freshFolder, startNats } from "../support/fresh.ts";
import { eventually, getsThrough, natsWith, open } from "../support/nats.ts";

const feed = (seqs: number[]) => [
  seqs.map((seq) => ({ event: storedEvent(seq), cloudEvent: Buffer.from(`${seq}`) })),
];

async function linkTo(options) {
  const connection = await dial(options);
  onTestFinished(() => connection.close());
  return new Link(connection, await managerOf(connection, options), options);
}

describe("a leaf node", () => {
  async function hubAndLeaf(jetstream: string | false) {
    const address = `127.0.0.1:${await freePort()}`;
    const startHub = (port?: number) =>
      natsWith(`leafnodes { listen: ${address} }`, { jetstream: "domain: hub", port });
    const hub = await startHub();
    const remotes = `leafnodes { reconnect: 1, remotes: [{ url: "nats://${address}" }] }`;
    return { hub, startHub, leaf: await natsWith(remotes, { jetstream }) };
  }

  it.for([
    ["without JetStream", false],
    ["with its own JetStream", "domain: edge"],
  ])("%s carries mailboxes, inputs and the feed to the hub's domain", async ([, jetstream]) => {
    const { hub, leaf } = await hubAndLeaf(jetstream);
    const { nats } = await open({ url: leaf.url, domain: "hub" });
    await getsThrough(nats, reader(nats, "planner"), 1);
    await nats.publishEvents(feed([1, 2]));
    const taken: InputMessage[] = [];
    nats.takeInputs(1, async (input) => void taken.push(input));
    const publisher = await connect({ servers: leaf.host });
    onTestFinished(() => publisher.close());
    await publisher.jetstream().publish("surety.v1.input.acme", "hello");

    await eventually(() => taken).toMatchObject([{ workspaceId: "acme", deliveries: 1 }]);
    const [atHub, atLeaf] = await Promise.all([hub, leaf].map(({ url }) => linkTo({ url, domain: "hub" })));
    const held = async (name: string) => (await atHub.manager.streams.info(name)).state.messages;
    await eventually(() => held("SURETY_INPUTS")).toBe(0);
    expect(await held("SURETY_EVENTS")).toBe(2);
    expect([atHub.isDirect(), atLeaf.isDirect()]).toEqual([true, false]);
  });

  it("can keep the streams itself", async () => {
    const { hub, leaf } = await hubAndLeaf("domain: edge");
    const { nats } = await open({ url: leaf.url });
    await getsThrough(nats, reader(nats, "planner"), 1);
    expect(await (await linkTo({ url: hub.url })).manager.streams.names().next()).toEqual([]);
  });

  it("has no streams while its hub is away, and works again with an empty one", async () => {
    const { hub, startHub, leaf } = await hubAndLeaf(false);
    const { nats } = await open({ url: leaf.url, domain: "hub" });
    const planner = reader(nats, "planner");

    await hub.stop();
    expect([nats.isConnected(), await nats.hasStreams()]).toEqual([true, false]);
    await startHub(hub.port);
    await eventually(() => nats.hasStreams()).toBe(true);
    await getsThrough(nats, planner, 1);
  });

  it("is told to name a domain, or to check the one it named", async () => {
    const { url } = (await hubAndLeaf(false)).leaf;
    await expect(open({ url })).rejects.toThrow(/no JetStream.*SURETY_NATS_DOMAIN/);
    await expect(pingNats({ url, domain: "hob" })).rejects.toThrow(/Check that the domain is named "hob"/);
  });
});

async function startCluster() {
  const plan = await planNatsCluster(3);
  const nodes = await Promise.all(plan.map((cluster) => startNats({ dataDir: freshFolder(), cluster })));
  for (const node of nodes) onTestFinished(() => node.stop());
  return { plan, nodes };
}

it("a cluster carries mailboxes and the feed on after their leader is killed", {
  timeout: 120_000,
}, async () => {
  const { plan, nodes } = await startCluster();
  const url = nodes.map((node) => node.url).join(",");
  const { nats } = await open({ url, replicas: 3 });
  const planner = reader(nats, "planner");
  await getsThrough(nats, planner, 1);

  // A new group has a leader before its replicas have caught up, and until then it can't lose one.
  const { manager } = await linkTo({ url });
  const settled = await vi.waitFor(async () => {
    const groups = await Promise.all([
      manager.consumers.info("SURETY_MAILBOXES", "planner"),
      manager.streams.info("SURETY_MAILBOXES"),
      manager.streams.info("SURETY_EVENTS"),
    ]);
    for (const { cluster } of groups)
      expect(cluster.replicas).toMatchObject([{ current: true }, { current: true }]);
    return groups[0].cluster;
  }, 40_000);
  const leader = nodes[plan.findIndex(({ routePort }) => settled.leader === `surety-${routePort}`)];
  process.kill(leader.pid, "SIGKILL");
  await leader.exited;

  await vi.waitFor(() => nats.publishEvents(feed([1, 2])), 40_000);
  await eventually(() => nats.hasStreams()).toBe(true);
  await getsThrough(nats, planner, 2);
});

it("each node of a cluster takes the acknowledgements for a name with an @", {
  timeout: 120_000,
}, async () => {
  const { nodes } = await startCluster();
  const mailbox = "executor-default@disk";

  // Two of the three are not the consumer's leader.
  for (const [index, { url }] of nodes.entries()) {
    const { nats } = await open({ url, replicas: 3 });
    const executor = reader(nats, mailbox);
    await getsThrough(nats, executor, index + 1, mailbox);
    await eventually(() => nats.depth(mailbox)).toBe(0);

    const taken: InputMessage[] = [];
    nats.takeInputs(1, async (input) => void taken.push(input));
    const { connection, manager } = await linkTo({ url });
    await connection.jetstream().publish("surety.v1.input.ada@acme", "hello");
    await eventually(() => taken[0]).toMatchObject({ workspaceId: "ada@acme", deliveries: 1 });
    await eventually(async () => (await manager.streams.info("SURETY_INPUTS")).state.messages).toBe(0);
    await nats.close();
  }
});
