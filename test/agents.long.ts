import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { checkTree } from "../packages/state/src/index.ts";
import { call, say, startScriptedModel } from "../packages/testing/src/index.ts";
import { freshFolder } from "./support/fresh.ts";
import { startDev } from "./support/stack.ts";

const config = (version, instructions = `Be ${version}.`, more = "") => `
import { appendFileSync } from "node:fs";
import { defineAgent, defineConfig, defineTool, openai, z } from "surety";

const refund = defineTool({
  name: "refund",
  description: "Refund the order.",
  input: z.object({}),
  approval: true,
  run: (_, { runId }) => appendFileSync(process.env.LEDGER, runId + "\\n") ?? "Refunded.",
});

export default defineConfig({
  models: { main: openai({ model: "scripted" }) },
  tools: [refund],
  agents: [defineAgent({ id: "support", version: "${version}", model: "main", instructions: "${instructions}", tools: ["refund"] }), ${more}],
});`;

/** One story on one database, in order: each test begins where the last one ended. */
describe("the life of an agent under `surety dev`", () => {
  const ledger = join(freshFolder(), "ledger");
  let model;
  let dev;
  let waiting;

  beforeAll(async () => {
    model = await startScriptedModel(({ step, user, system }) =>
      step === 0 && user.includes("Refund") ? call("refund", {}) : say(/Be (\w+)\./.exec(system)[1]),
    );
    dev = await startDev({ config: config("1"), env: { OPENAI_BASE_URL: model.url, LEDGER: ledger } });
  });
  afterAll(() => Promise.all([dev?.stop(), model.close()]));

  async function versionOf(runId) {
    const { finalOutput } = await dev.client.wait(runId);
    expect(checkTree([await dev.client.events(runId)])).toEqual([]);
    return finalOutput[0].text;
  }
  const versionOfNewRun = async (more) =>
    versionOf((await dev.client.submit({ request: "Hello.", ...more })).runId);

  it("gives new runs version 2 after a restart, while a run waits on version 1", async () => {
    waiting = (await dev.client.submit({ request: "Refund it." })).runId;
    await expect.poll(() => dev.client.approvals(waiting), { timeout: 20_000 }).toHaveLength(1);
    await dev.stop();
    writeFileSync(dev.options.configFile, config("2"));
    dev = await startDev(dev.options);
    expect(await versionOfNewRun()).toBe("2");
  });

  it("refuses to retire the version that the run waits on, and names the run", async () => {
    const { code, stderr } = await dev.cli("agents", "retire", "support@1");
    expect([code, stderr]).toEqual([2, expect.stringContaining(`unfinished runs: default/${waiting}.`)]);
  });

  it("ends the waiting run on version 1", async () => {
    const [approval] = await dev.client.approvals(waiting);
    expect(await dev.cli("approve", approval.id)).toMatchObject({ code: 0 });
    expect(await versionOf(waiting)).toBe("1");
    expect(readFileSync(ledger, "utf8")).toBe(`${waiting}\n`);
  });

  it("rolls back with one command, which a restart of the gateway doesn't undo", async () => {
    expect((await dev.cli("agents", "activate", "support@1")).stdout).toBe("support@1 is active.\n");
    expect(await versionOfNewRun()).toBe("1");
    process.kill(dev.pids.gateway, "SIGKILL");
    await expect
      .poll(async () => (await dev.currentPids()).gateway, { timeout: 30_000 })
      .not.toBe(dev.pids.gateway);
    expect(await versionOfNewRun()).toBe("1");
  });

  it("keeps the rollback when another agent is edited", async () => {
    const other = 'defineAgent({ id: "other", model: "main", instructions: "Be other." })';
    writeFileSync(dev.options.configFile, config("2", "Be 2.", other));
    await dev.printed(/Reloaded the config/);
    expect([await versionOfNewRun({ agentId: "other" }), await versionOfNewRun()]).toEqual(["other", "1"]);
  });

  it("publishes a file for a canary, and retires it", async () => {
    const file = join(freshFolder(), "canary.yaml");
    writeFileSync(file, '\ufeffid: support\r\nversion: 3.10\r\nmodel: main\r\ninstructions: "Be 3."\r\n');
    expect(await dev.cli("agents", "publish", file)).toMatchObject({
      stderr: "",
      stdout: "support@3.10 is published.\n",
    });
    expect([await versionOfNewRun({ agentVersion: "3.10" }), await versionOfNewRun()]).toEqual(["3", "1"]);
    await dev.client.agents.retire({ id: "support", version: "3.10" });
    await expect(versionOfNewRun({ agentVersion: "3.10" })).rejects.toMatchObject({
      code: "deleted_version",
    });
    expect((await dev.cli("agents", "list", "support")).stdout).toMatch(
      /1 +active.*\n.*2 +published.*\n.*3.10 +retired/,
    );
  });

  it("keeps the last good config when an edit is refused, and activates the next good one", async () => {
    writeFileSync(dev.options.configFile, config("2", "Be changed."));
    await dev.printed(/already published with another definition.*The last good config stays in use/);
    expect(await versionOfNewRun()).toBe("1");
    writeFileSync(dev.options.configFile, config("4"));
    await dev.printed(/stays in use[^]*Reloaded the config/);
    expect(await versionOfNewRun()).toBe("4");
  });

  it("has a record of who did what", async () => {
    const changes = await dev.client.agents.changes("support");
    expect(changes.map(({ by, action, version }) => `${by}: ${action} ${version}`).slice(2)).toEqual([
      "surety dev: published 2",
      "surety dev: activated 2",
      "operator: activated 1",
      "operator: published 3.10",
      "operator: retired 3.10",
      "surety dev: published 4",
      "surety dev: activated 4",
    ]);
  });

  it("warns when a retirement leaves the agent without an active version", async () => {
    expect(await dev.cli("agents", "retire", "support@4")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("support now has no active version"),
    });
  });
});
