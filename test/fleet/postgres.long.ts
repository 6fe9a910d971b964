import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, inject, it, onTestFinished } from "vitest";
import { sessionOn } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { say } from "../../packages/testing/src/index.ts";
import { eventually } from "../gateway/nats.fixture.ts";
import { startServices } from "../operations/services.fixture.ts";
import { freshDatabase } from "../support/fresh.ts";
import { startPooler } from "./servers.ts";

async function gatewayOn(databaseUrl) {
  const { gateway, client } = await startServices({ script: [say("Done.")], tools: [], databaseUrl });
  const post = (request) =>
    fetch(`${gateway.url}/v1/runs`, {
      method: "POST",
      headers: { authorization: "Bearer key" },
      body: JSON.stringify({ request }),
    });
  return {
    client,
    refusalOf: async (request) => (await (await post(request)).json()).detail,
    readiness: async () => (await fetch(`${gateway.url}/readyz`)).text(),
  };
}

it("tells callers and probes that a frozen database doesn't answer, and goes on when it does", async () => {
  const pooler = await startPooler(inject("postgresUrl"));
  onTestFinished(() => pooler.stop());
  const { client, refusalOf, readiness } = await gatewayOn(pooler.urlOf(await freshDatabase()));
  process.kill(pooler.pid, "SIGSTOP");
  const ask = async () => [await refusalOf("Go."), await readiness()];
  const answers = await ask().finally(() => process.kill(pooler.pid, "SIGCONT"));
  expect(answers).toEqual([
    expect.stringContaining("doesn't answer"),
    expect.stringContaining("doesn't answer"),
  ]);
  expect((await client.wait((await client.submit({ request: "Go." })).runId)).outcome).toBe("completed");
});

it.skipIf(process.getuid?.() !== 0)("names a full disk, and is not ready until it has room", async () => {
  const disk = mkdtempSync(join(tmpdir(), "surety-disk-"));
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=24m,mode=755", "tmpfs", disk]);
  const admin = await sessionOn(inject("postgresUrl"));
  onTestFinished(async () => {
    await admin("drop database cramped with (force)");
    await admin("drop tablespace small");
    execFileSync("umount", ["--lazy", disk]);
    rmSync(disk, { recursive: true });
  });
  mkdirSync(join(disk, "tables"));
  const [{ data_directory }] = await admin("show data_directory");
  execFileSync("chown", [`--reference=${String(data_directory)}`, join(disk, "tables")]);
  await admin(`create tablespace small location '${disk}/tables'`);
  await admin("create database cramped tablespace small");
  const { refusalOf, readiness } = await gatewayOn(inject("postgresUrl").replace(/\w+$/, "cramped"));

  expect(() => writeFileSync(join(disk, "filler"), Buffer.alloc(30e6))).toThrow("ENOSPC");
  expect(await refusalOf("Go.")).toContain("disk is full");
  expect(await readiness()).toContain("disk is full");
  rmSync(join(disk, "filler"));
  await eventually(readiness).toBe("ready\n");
  expect(await refusalOf("Go.")).toBeUndefined();
});
