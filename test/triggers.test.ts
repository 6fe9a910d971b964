import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect, it, onTestFinished } from "vitest";
import { AllowHosts } from "../packages/base/src/index.ts";
import { say } from "../packages/testing/src/index.ts";
import { finished } from "./gateway/events.fixture.ts";
import { gatewayWithRun, OPERATOR_KEY } from "./gateway/gateway.fixture.ts";
import { freshFolder } from "./support/fresh.ts";
import { startReceiver } from "./support/receiver.ts";
import { surety } from "./support/stack.ts";
import { startWorld } from "./support/world.ts";

it("runs the config's schedule, and tells a webhook of the result", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const schedules = { report: { cron: "* * * * * *", input: { request: "Report." } } };
  const { client } = await startWorld({
    script: () => say("All is well."),
    config: { schedules, webhooks: { allowHosts: [receiver.host] } },
  });
  const { secret } = await client.webhooks.create({ url: receiver.url, events: ["run.finished"] });
  await expect.poll(() => receiver.received.length, { timeout: 20_000 }).toBeGreaterThan(0);
  await client.schedules.pause("report");

  const [{ body, headers }] = receiver.received;
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({
    type: "surety.run.finished",
    subject: expect.stringMatching(/^report-\d{8}T\d{6}Z$/),
    data: { data: { labels: { schedule: "report" }, result: { finalOutput: [{ text: "All is well." }] } } },
  });
});

it("operates schedules and webhooks from the command line", async () => {
  const webhookHosts = AllowHosts.parse(["receiver.invalid"]);
  const { url, client, append } = await gatewayWithRun({ passive: true, webhookHosts });
  const place = { cwd: freshFolder(), env: { SURETY_URL: url, SURETY_API_KEY: OPERATOR_KEY } };
  const output = async (...args) => (await surety(args, place)).stdout;
  writeFileSync(join(place.cwd, "run.yaml"), "\ufeffrequest: Report.\r\nuser_id: ann\r\n");

  const timing = ["--cron", "0 2 * * *", "--timezone", "Asia/Tokyo"];
  expect(
    (await output("schedules", "set", "report", "--input", "run.yaml", ...timing)).match(/02:00:00/g),
  ).toHaveLength(3);
  expect((await client.schedules.get("report")).input).toEqual({ request: "Report.", userId: "ann" });
  await output("schedules", "pause", "report");
  expect(await output("schedules")).toMatch(/report +0 2 \* \* \* +Asia\/Tokyo +paused/);

  expect(await output("webhooks", "create", "https://receiver.invalid/hook")).toMatch(/^whsec_\S+\n$/);
  await append("r1", [finished()]);
  const [{ id }] = await client.webhooks.list();
  expect(await output("webhooks", "deliveries", id, "--run", "r1")).toMatch(/run\.finished +r1 +pending/);
});
