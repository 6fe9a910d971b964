import { expect, it } from "vitest";
import { query } from "../../packages/stack/src/stack.fixture.ts";
import { call, say } from "../../packages/testing/src/index.ts";
import { refundTool } from "../support/refund.ts";
import { surety, writeConfig } from "../support/stack.ts";
import { startServices } from "./services.fixture.ts";

const configWith = (...versions) =>
  writeConfig(`import { defineConfig, defineTool, openai, z } from "surety";
const refund = (version) => defineTool({
  name: "refund", version, description: "Refund an order.", run: () => "Refunded.",
  input: z.object({ orderId: z.string(), cents: z.int() }),
});
export default defineConfig({
  models: { main: openai({ model: "scripted", baseURL: "http://127.0.0.1:9" }) },
  tools: ${JSON.stringify(versions)}.map(refund),
  agents: [{ id: "main", version: "new", model: "main", instructions: "Do as asked.", tools: ["refund"] }],
});`);

it("`deploy` names what a config breaks, and so does a service that starts with it", async () => {
  const script = [call("refund", { orderId: "A", cents: 1 }), say("Done.")];
  const tools = [refundTool({ approval: true, version: "1" }).tool];
  const { client, databaseUrl, logs } = await startServices({ script, tools, agents: [{ version: "old" }] });
  await client.submit({ runId: "waits", request: "Refund A." });
  await expect.poll(async () => (await client.get("waits")).status, { timeout: 30_000 }).toBe("waiting");
  const deploy = (config, ...flags) =>
    surety(["deploy", "--config", config, "--database-url", databaseUrl, ...flags]);
  const active = async () => (await client.agents.list("main")).find(({ active }) => active).version;

  const careless = await deploy(configWith("2"), "--check");
  expect(careless.code).toBe(1);
  expect(careless.stderr).toMatch(/main@old .* is active.*default\/waits.*"refund" at version 1/);
  expect(await deploy(configWith("1", "2"), "--check")).toMatchObject({ code: 0, stderr: "" });
  expect(await active()).toBe("old");

  const deployed = await deploy(configWith("2"), "--json");
  expect(JSON.parse(deployed.stdout)).toMatchObject({
    agents: [{ id: "main", version: "new" }],
    breakages: [{ version: "old", active: false, runs: [{ runId: "waits" }] }],
  });
  expect([deployed.code, await active()]).toEqual([1, "new"]);

  expect(logs.filter(({ level }) => level >= 50)).toEqual([]);
  const outdated = await startServices({ script, tools, agents: [{ version: "old" }], databaseUrl });
  expect(outdated.logs.filter(({ msg }) => /main@new .* is active/.test(msg))).toHaveLength(5);
});

it.each([
  ["disk_full", /The database's disk is full/],
  ["connection_failure", /The database is out of reach/],
])("a submission that Postgres refuses with %s is told why", async (condition, words) => {
  const { gateway, databaseUrl } = await startServices({ script: [], tools: [] });
  await query(
    databaseUrl,
    `create function refuse() returns trigger language plpgsql as $$ begin raise ${condition}; end $$;
     create trigger refuse before insert on surety.events for each row execute function refuse()`,
  );
  const request = { method: "POST", headers: { authorization: "Bearer key" }, body: '{"request":"Go."}' };
  const response = await fetch(`${gateway.url}/v1/runs`, request);
  expect([response.status, (await response.json()).detail]).toEqual([503, expect.stringMatching(words)]);
});
