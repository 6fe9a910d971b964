import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { sessionOn } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { auditRun, verifyLines } from "../support/audit.ts";
import { freshDatabase } from "../support/fresh.ts";
import { startWorld } from "../support/world.ts";
import { storedSetup } from "./stored.fixture.ts";

/** Each folder holds what a release stored. None is ever changed or made again. */
const FORMATS = readdirSync(import.meta.dirname).filter((name) => name.startsWith("format-"));

const read = (format, name) => readFileSync(new URL(`${format}/${name}`, import.meta.url), "utf8");

async function restore(format) {
  const databaseUrl = await freshDatabase();
  await (await sessionOn(databaseUrl))(read(format, "database.sql"));
  const { ledger, ...setup } = storedSetup();
  const { client, finish } = await startWorld({ ...setup, databaseUrl });
  return { client, finish, ledger };
}

describe.each(FORMATS)("what was stored in %s", (format) => {
  it("verifies as an export", async () => {
    expect((await verifyLines(read(format, "export.jsonl").trimEnd().split("\n"))).problems).toEqual([]);
  });

  it("opens as a database, where a finished run replays and a waiting one goes on", async () => {
    const { client, finish, ledger } = await restore(format);

    expect(await finish("finished")).toMatchObject({ outcome: "completed", verdicts: { tests: "passed" } });
    expect((await client.memories.list()).memories).toMatchObject([{ text: "Likes exact sums." }]);
    const { title } = (await client.list({ outcome: "completed", q: "finished" })).runs[0];
    expect((await client.list({ q: title })).runs).toContainEqual(
      expect.objectContaining({ runId: "finished" }),
    );
    await client.decide((await client.approvals("waiting"))[0].id, { decision: "approve" });
    expect((await finish("waiting")).text).toBe("Refunded.");
    expect(ledger).toHaveLength(1);
    expect((await client.list({ outcome: "completed", q: "waiting" })).runs).toHaveLength(1);
    for (const runId of ["finished", "waiting"]) expect(await auditRun(client, runId)).toEqual([]);
  });
});

it("keeps the labels, usage and schedule of format 2, and wakes its sleeping run", async () => {
  const { client, finish } = await restore("format-2");

  expect((await client.list({ label: { plan: "gold" }, q: "finished" })).runs[0].runId).toBe("finished");
  expect(await client.usage({ from: "2026-12-31", to: "2026-12-31" })).toMatchObject([
    { runs: 4, inputTokens: 9956, outputTokens: 103 },
  ]);
  expect(await client.schedules.get("nightly")).toMatchObject({ cron: "0 2 * * *", paused: true });

  await client.signal("sleeping", { id: "payment-7", name: "order.paid", payload: { cents: 900 } });
  expect((await finish("sleeping")).outcome).toBe("completed");
  expect(await auditRun(client, "sleeping")).toEqual([]);
});
