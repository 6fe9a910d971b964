import { Webhook } from "standardwebhooks";
import { expect, it, onTestFinished } from "vitest";
import { AllowHosts } from "../../packages/base/src/index.ts";
import { WebhookEvent } from "../../packages/contracts/src/index.ts";
import { createRuntime } from "../../packages/runtime/src/index.ts";
import { startReceiver } from "../support/receiver.ts";
import { acceptedAsChildOf, asking, awaitingApproval, finished, leftUnknown } from "./events.fixture.ts";
import { gatewayWithRun, jumpingClock, range, refusalOf } from "./gateway.fixture.ts";

async function withReceiver(answer?, options?) {
  const receiver = await startReceiver(answer);
  const clock = jumpingClock();
  const gateway = await gatewayWithRun({
    clock,
    webhookHosts: AllowHosts.parse([receiver.host]),
    ...options,
  });
  onTestFinished(receiver.close);
  const { webhooks } = gateway.client;
  const deliveriesOf = async ({ id }) => (await webhooks.deliveries(id)).deliveries;
  return {
    ...gateway,
    receiver,
    webhooks,
    deliveriesOf,
    create: (path = "/", events = WebhookEvent.options) =>
      webhooks.create({ url: receiver.url + path, events }),
    /** Hurries the clock until the webhook's deliveries, newest first, match. */
    until: (webhook, wanted) =>
      expect
        .poll(() => (clock.jump(250), deliveriesOf(webhook)), { interval: 25, timeout: 10_000 })
        .toMatchObject(wanted),
  };
}

const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);
const DELIVERED = { status: "delivered" };

it("sends what a webhook wants as the feed's CloudEvent, which the standard's library verifies", async () => {
  const { create, append, until, receiver, client } = await withReceiver();
  const [all, ends] = [await create("/all"), await create("/ends", ["surety.run.finished"])];
  await append("r1", [
    ...awaitingApproval("r1", "c1"),
    ...asking("c2", "哪个订单? 🎉"),
    ...leftUnknown("c3"),
    finished(),
  ]);
  const kinds = ["run.finished", "effect.unknown", "input.requested", "approval.requested"];
  await until(
    all,
    kinds.map((event) => ({ event, ...DELIVERED, attempts: 1 })),
  );
  await until(ends, [{ event: "run.finished", ...DELIVERED }]);

  const events = await client.events("r1");
  expect(receiver.received).toHaveLength(5);
  for (const request of receiver.received) {
    const [own, other] = request.path === "/all" ? [all, ends] : [ends, all];
    const event = events.find(({ id }) => id === request.headers["webhook-id"]);
    expect(verify(own.secret, request)).toMatchObject({
      id: event.id,
      type: `surety.${event.type}`,
      data: event,
    });
    expect(() => verify(other.secret, request)).toThrow("No matching signature");
  }
  expect(JSON.stringify(await client.webhooks.list())).not.toContain(all.secret);
});

it("leaves out a child's end, a fork's copies, a recorded fork and a run with notify: false", async () => {
  const { create, append, deliveriesOf, client, store, bus } = await withReceiver(undefined, {
    passive: true,
  });
  const webhook = await create();
  const { seq: at } = await append("r1", awaitingApproval("r1", "c1"));
  const { runs } = createRuntime({ store, bus });
  await runs.start({ workspaceId: "default", runId: "child" }, [
    acceptedAsChildOf("r1"),
    ...asking("c1", "Which?"),
  ]);
  const [live, recorded] = [await client.fork("r1", { at, tools: "live" }), await client.fork("r1", { at })];
  await client.submit({ runId: "quiet", request: "Hi.", notify: false });
  for (const runId of ["child", live.runId, recorded.runId, "quiet"]) await append(runId, [finished()]);

  expect(await deliveriesOf(webhook)).toMatchObject([
    { runId: live.runId, event: "run.finished" },
    { runId: "child", event: "input.requested" },
    { runId: "r1", event: "approval.requested" },
  ]);
});

it("follows no redirect, tries again under the same id, and sends again when asked", async () => {
  const statuses = [307, 500];
  const { create, append, until, receiver, webhooks } = await withReceiver((_, response) => {
    response.setHeader("location", "/elsewhere");
    return statuses.shift() ?? 204;
  });
  const webhook = await create();
  await append("r1", [finished()]);
  await until(webhook, [{ ...DELIVERED, attempts: 3, lastAttempt: { statusCode: 204 } }]);

  const id = receiver.received[0].headers["webhook-id"];
  expect(await webhooks.resend(webhook.id, id)).toMatchObject({ status: "pending" });
  await until(webhook, [{ ...DELIVERED, attempts: 4 }]);
  expect(receiver.received.map(({ path, headers }) => [path, headers["webhook-id"]])).toEqual(
    Array(4).fill(["/", id]),
  );
});

it("delivers to one receiver while another holds every request open", async () => {
  const { create, append, until, receiver, client } = await withReceiver(({ path }) =>
    path === "/slow" ? new Promise(() => {}) : 200,
  );
  const [, quick] = [await create("/slow"), await create("/quick")];
  for (const n of range(1, 30)) {
    await client.submit({ runId: `run${n}`, request: "Hi." });
    await append(`run${n}`, [finished()]);
  }
  await until(quick, Array(30).fill(DELIVERED));
  expect(receiver.received.filter(({ path }) => path === "/slow")).toHaveLength(8);
});

it("signs with the last secret too, until the rotation's overlap ends", async () => {
  const { create, append, until, receiver, webhooks } = await withReceiver();
  const first = await create();
  const second = await webhooks.rotate(first.id);
  await append("r1", asking("c1", "Which?"));
  await until(first, [DELIVERED]);
  const third = await webhooks.rotate(first.id, { overlapSeconds: 0 });
  await append("r1", [finished()]);
  await until(first, [DELIVERED, DELIVERED]);

  const [during, after] = receiver.received;
  for (const { secret } of [first, second]) {
    expect(verify(secret, during).type).toBe("surety.input.requested");
    expect(() => verify(secret, after)).toThrow("No matching signature");
  }
  expect(verify(third.secret, after).type).toBe("surety.run.finished");
});

it("calls only allowed hosts, as of the attempt", async () => {
  const { receiver, webhooks, store, append, until } = await withReceiver();
  const unlisted = await startReceiver();
  onTestFinished(unlisted.close);
  const events = ["run.finished"];
  for (const url of [
    unlisted.url,
    `ftp://${receiver.host}`,
    `http://${receiver.host}@${unlisted.host}`,
    "hooks",
  ])
    expect((await refusalOf(webhooks.create({ url, events }))).code).toBe("refused");
  const { client } = await gatewayWithRun();
  expect((await refusalOf(client.webhooks.create({ url: receiver.url, events }))).message).toContain(
    "allowHosts",
  );

  const fromAnEarlierConfig = {
    workspaceId: "default",
    id: "w",
    url: unlisted.url,
    events,
    secret: "c2VjcmV0",
  };
  await store.webhooks.create(fromAnEarlierConfig);
  await append("r1", [finished()]);
  await until(fromAnEarlierConfig, [
    { lastAttempt: { error: expect.stringContaining("not on an allowed host") } },
  ]);
  expect(unlisted.received).toEqual([]);
});
