import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { sessionOn } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { findProgram } from "../../packages/stack/src/index.ts";
import { call, say } from "../../packages/testing/src/index.ts";
import { freshDatabase, freshFolder } from "../support/fresh.ts";
import { refundTool } from "../support/refund.ts";
import { startServices } from "./services.fixture.ts";

async function runBesidePostgres(name, ...args) {
  const { path, env } = await findProgram("postgres");
  await promisify(execFile)(join(dirname(path), name), args, { env });
}

it("goes on with a waiting run from a dump, on a new database and a new NATS", async () => {
  const { tool, ledger } = refundTool({ approval: true });
  const setup = { script: [call("refund", { orderId: "A", cents: 1 }), say("Done.")], tools: [tool] };
  const before = await startServices(setup);
  await before.client.submit({ runId: "r1", request: "Refund A." });
  for await (const { type } of before.client.follow("r1")) if (type === "approval.requested") break;
  const history = await before.client.events("r1");

  const [dump, databaseUrl] = [join(freshFolder(), "surety.dump"), await freshDatabase()];
  await runBesidePostgres(
    "pg_dump",
    "--format=custom",
    "--schema=surety",
    `--file=${dump}`,
    before.databaseUrl,
  );
  await before.stopAll();
  await runBesidePostgres("pg_restore", "--no-owner", `--dbname=${databaseUrl}`, dump);
  const { client } = await startServices({ ...setup, databaseUrl });

  expect(await client.events("r1")).toEqual(history);
  await client.decide((await client.approvals())[0].id, { decision: "approve" });
  expect([(await client.wait("r1")).outcome, ledger.length]).toEqual(["completed", 1]);
  await client.submit({ runId: "r2", request: "Refund B." });
  await expect((await sessionOn(databaseUrl))("delete from events")).rejects.toThrow("immutable");
});
