import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateRawSync, unzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { sessionOn } from "../packages/adapters/src/postgres/postgres.fixture.ts";
import { call, hold, say } from "../packages/testing/src/index.ts";
import { refusalOf } from "./gateway/gateway.fixture.ts";
import { eventually, outsiderOn } from "./gateway/nats.fixture.ts";
import { refundTool } from "./support/refund.ts";
import { repository, startWorld } from "./support/world.ts";

const prices = { input: 1000, output: 1000 };

it("bills what the runs' results say, after their purge by retention too", async () => {
  const workspaces = { default: {} };
  const world = await startWorld({
    script: [call("list_files", {}), say("Done.")],
    model: { prices },
    config: { workspaces },
  });
  const { usage, runId } = await world.run({ userId: "ann", labels: { plan: "gold" } });
  const { inputTokens, outputTokens, costUsd } = usage;
  const totals = { runs: 1, inputTokens, outputTokens, costUsd: expect.closeTo(costUsd, 8) };
  expect(costUsd).toBeGreaterThan(0);
  expect(await world.client.usage({ groupBy: "model" })).toEqual([{ model: "scripted", ...totals }]);

  workspaces.default = { retentionDays: 1 };
  await world.restart();
  await world.restart();
  expect((await world.client.get(runId)).status).toBe("finished");

  workspaces.default = { retentionDays: 1e-9 };
  await world.restart();
  await eventually(() => world.client.list()).toEqual({ runs: [] });
  expect(await world.client.usage({ groupBy: "label.plan" })).toEqual([{ "label.plan": "gold", ...totals }]);
});

it("stops a run at its workspace's cap, and then refuses new ones but not a repeat", async () => {
  const world = await startWorld({
    script: [call("refund", { orderId: "A", cents: 1 }), say("Done.")],
    tools: [refundTool({ approval: true }).tool],
    model: { prices },
    config: { workspaces: { default: { maxCostUsd: { day: 1000, month: 0.01 } } } },
  });
  const runId = await world.submit({ runId: "first" });
  const { approvalId } = await world.until(runId, "approval.requested");
  const refusal = () => world.client.preflight({ request: "Go." }).catch((error) => error.code);
  await eventually(refusal).toBe("spending_cap");
  // The planner keeps its own reading of the spend for a second.
  await world.restart();

  await world.client.decide(approvalId, { decision: "approve" });
  const { stopReason, of } = await world.finish(runId);
  expect([stopReason, of("model.requested").length]).toEqual(["max_cost", 1]);
  expect(of("run.stopping")[0].detail).toContain("cap of $0.01 a month");
  expect(await refusalOf(world.submit({}))).toMatchObject({ status: 402, code: "spending_cap" });
  expect(await refusalOf(world.client.fork("first", { at: 1 }))).toMatchObject({ code: "spending_cap" });
  expect(await world.submit({ runId: "first" })).toBe("first");
});

it("refuses a model without prices in a workspace with a cap", async () => {
  const world = await startWorld({ config: { workspaces: { default: { maxCostUsd: { day: 5 } } } } });
  expect((await refusalOf(world.submit({}))).message).toContain('the model "scripted" has no prices');
});

const MARKER = "zqmarker";

/** The tables, streams and files that hold the marker. */
async function searcher({ databaseUrl, dataDir }, { connection }) {
  const query = await sessionOn(databaseUrl);
  const { streams } = await connection.jetstreamManager();

  async function* contents() {
    for (const { tablename } of await query("select tablename from pg_tables where schemaname = 'surety'"))
      yield [tablename, JSON.stringify(await query(`select whole::text from ${String(tablename)} whole`))];
    for (const { content, deflated } of await query("select content, deflated from artifacts"))
      yield ["artifacts", deflated ? inflateRawSync(content) : content];

    for await (const { config, state } of streams.list()) {
      for (let seq = state.first_seq; state.messages > 0 && seq <= state.last_seq; seq++) {
        const message = await streams.getMessage(config.name, { seq }).catch(() => undefined);
        yield [config.name, message?.string() ?? ""];
      }
    }

    for (const entry of readdirSync(dataDir, { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) yield ["files", textOf(join(entry.parentPath, entry.name))];
    }
  }

  return async () => {
    const places = new Set();
    for await (const [place, content] of contents()) if (content.includes(MARKER)) places.add(place);
    return [...places];
  };
}

/** Git deflates each object. */
function textOf(path) {
  const bytes = readFileSync(path);
  return `${path} ${String(/\/objects\/\w\w\/\w{38,}$/.test(path) ? unzipSync(bytes) : bytes)}`;
}

it("erases a user from every table, stream and folder, and nobody else", async () => {
  const world = await startWorld({
    script: ({ user, step }) =>
      user.includes(MARKER)
        ? [
            call("write_file", { path: "note.txt", content: MARKER }),
            call("remember", { text: `Likes ${MARKER}.` }),
            user.includes("Refund") ? call("refund", { orderId: MARKER, cents: 1 }) : say(`Noted ${MARKER}.`),
          ][step]
        : say("Done."),
    tools: [refundTool({ approval: true }).tool],
    agent: { memory: true },
    model: { prices },
    config: { repositories: { shop: repository({ "README.md": "A shop." }) } },
  });
  const { client } = world;
  const outsider = await outsiderOn(world.natsUrl);
  const search = await searcher(world, outsider);

  const userId = `${MARKER}@example.com`;
  const attachment = await client.artifacts.upload(`${MARKER} `.repeat(200), { mediaType: "text/plain" });
  const hers = { userId, context: { MARKER }, labels: { order: MARKER }, source: { repository: "shop" } };
  await world.run({ ...hers, runId: "ended", request: `Note ${MARKER}.`, attachments: [attachment] });
  await world.submit({ ...hers, runId: "waits", request: `Refund ${MARKER}.`, conversationId: MARKER });
  await world.until("waits", "approval.requested");
  await client.tokens.create("waits");
  await client.conversations.createToken(MARKER, { userId });
  await client.schedules.put("yearly", { cron: "@yearly", input: { userId, request: MARKER } });
  await outsider.publish(`{"userId":${JSON.stringify(userId)},"request":"cut short`);
  await outsider.publish({ userId: "bo", request: 7 });
  const stranded = { workspaceId: "default", runId: "waits", work: MARKER, seq: 1, events: [] };
  await outsider.connection.jetstream().publish("surety.internal.mailbox.unserved", JSON.stringify(stranded));
  const other = await world.run({ userId: "bo" });

  const tables = ["runs", "events", "artifacts", "memories", "keys", "schedules", "usage", "run_search"];
  const streams = ["SURETY_EVENTS", "SURETY_REJECTED", "SURETY_MAILBOXES"];
  await eventually(search).toEqual(expect.arrayContaining([...tables, ...streams, "files"]));
  const spent = (await client.usage({ groupBy: "user" })).find(({ user }) => user === userId);

  expect(await client.users.erase(userId)).toEqual({ runs: 2, memories: 1, schedules: 1 });
  expect((await search()).filter((place) => place !== "files")).toEqual([]);
  await eventually(search).toEqual([]);
  expect(await client.users.erase(userId)).toEqual({ runs: 0, memories: 0, schedules: 0 });

  expect(await client.usage({ groupBy: "user" })).toMatchObject([{ ...spent, user: null }, { user: "bo" }]);
  const [feed, rejected] = [await outsider.read("SURETY_EVENTS"), await outsider.read("SURETY_REJECTED")];
  await eventually(() => feed.map(({ id }) => id)).toEqual(other.events.map(({ id }) => id));
  await eventually(() => rejected).toMatchObject([{ original: expect.stringContaining('"bo"') }]);
});

it("erases a user whose runs are in the middle of a reply and of a command", async () => {
  const world = await startWorld({
    script: ({ user }) =>
      user.includes("Muse") ? hold(say("Hm.")) : call("shell", { command: "sleep 600" }),
  });
  await world.until(await world.submit({ userId: "ann", request: "Muse." }), "model.requested");
  await world.until(await world.submit({ userId: "ann" }), "tool.started");
  expect(await world.client.users.erase("ann")).toMatchObject({ runs: 2 });
  expect(await world.client.list()).toEqual({ runs: [] });
});
