import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { expect, it, onTestFinished } from "vitest";
import { shows } from "../support/console.ts";
import {
  dev,
  eventsOf,
  eventually,
  open,
  press,
  region,
  runIdOf,
  submit,
  useConsole,
} from "./console.fixture.ts";

useConsole();

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

async function finished(input) {
  const runId = await submit(input);
  await dev.client.wait(runId);
  return runId;
}

it("reads as a conversation, with safe Markdown, and continues it", async () => {
  const first = await finished({ request: "Report.", conversationId: "talk", userId: "ann" });
  const page = await open(first);
  await shows(page.locator(".markdown strong"), "Two");
  await shows(page.locator(".markdown table"), "A-17");
  const links = await page.locator(".markdown a").evaluateAll((all) => all.map(({ protocol }) => protocol));
  expect([links, await page.locator("main img").count()]).toEqual([["https:", "https:"], 0]);
  await page.locator(".call summary").click();
  await shows(page.locator(".call"), "Result");

  await page.getByLabel("Message").fill("Thanks.");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("heading", { level: 1 }), "Thanks.");
  await eventually(() => page.locator(".speech.user p").allInnerTexts()).toEqual(["Report.", "Thanks."]);
  const [{ data }] = await eventsOf(runIdOf(page), "run.accepted");
  expect(data).toMatchObject({ conversationId: "talk", userId: "ann" });
});

it("gives the diagnosis of surety show, through a child, and links a task to that child", async () => {
  const task = {
    id: "errand",
    kind: "agent",
    agentId: "helper",
    goal: "Report.",
    budget: { maxModelCalls: 1 },
  };
  const runId = await finished({ request: "Lead.", plan: { tasks: [task] } });
  const { fault } = JSON.parse((await dev.cli("show", runId, "--json")).stdout).diagnosis;
  expect([fault.layer, fault.runId === runId]).toEqual(["model", false]);
  const page = await open(runId);
  await shows(region(page, "Result"), "Likely at fault: the model");

  await press(page, "events");
  await region(page, "Plan").getByRole("button", { name: "errand" }).click();
  await region(page, "Plan").getByRole("link", { name: "helper@1" }).click();
  await eventually(() => runIdOf(page)).toBe(fault.runId);
});

it("blames a missing command on the environment, says that its check failed, and links the rounds", async () => {
  const contract = { acceptance: [{ id: "tests", check: { kind: "command", run: "no-such-runner" } }] };
  const runId = await finished({ request: "Greet.", contract, budget: { maxRepairs: 1 } });
  const page = await open(runId);
  await shows(region(page, "Result"), "Likely at fault: the environment");
  await page.getByRole("link", { name: "See round 1" }).click();
  await shows(page.getByRole("option", { selected: true }), "validation.failed");

  await page.getByLabel("Filter events").fill("exitCode");
  await page.getByRole("option").first().click();
  await shows(page.getByRole("heading", { name: "Result", level: 3 }), "failed");
});

it("doesn't say that a run had no clauses above those that it passed", async () => {
  const runId = await finished({ request: "Greet." });
  const page = await open(runId);
  await shows(region(page, "Contract"), "passed");
  expect((await page.getByRole("main").innerText()) + (await dev.cli("show", runId)).stdout).not.toContain(
    "no clauses",
  );
});

it("leads from a recorded fork that has run out of answers to its original", async () => {
  const runId = await finished({ request: "Report.", budget: { maxToolCalls: 0 } });
  const [{ seq }] = await eventsOf(runId, "task.started");
  const page = await open((await dev.client.fork(runId, { at: seq, tools: "recorded" })).runId);
  await press(page, "events");
  await press(page, "Fork from here");
  expect(await page.getByLabel("Tools").locator("option").count()).toBe(1);
  await page.getByRole("dialog").getByRole("link", { name: "fork the original run" }).click();
  await eventually(() => runIdOf(page)).toBe(runId);
});

it("searches on the server, and keeps the search in the address", async () => {
  await finished({
    request: `Greet ${"all of them, ".repeat(20)}and Zoë.`,
    agentId: "helper",
    labels: { plan: "gold" },
  });
  await finished({ request: "Greet Zoë.", labels: { plan: "gold" } });
  await finished({ request: "Greet Zoë.", agentId: "helper" });
  const page = await open();
  await page.getByLabel("Search").fill("zoë");
  await eventually(() => page.locator("tbody a").count()).toBe(3);
  await page.getByLabel("Agent").selectOption("helper");
  await page.getByLabel("Outcome").selectOption("completed");
  await page.getByLabel("Label").fill("plan=gold");
  await page.getByLabel("From").fill("2020-01-01");
  await eventually(() => page.url()).toContain("from=2020");
  await page.reload();
  await eventually(() => page.locator("tbody a").allInnerTexts()).toEqual([
    expect.stringContaining("all of them"),
  ]);
  await page.getByLabel("To, in UTC").fill("2020-01-02");
  await shows(page.getByRole("main"), "No run matches");
});

it("wakes and signals a sleeping run, pauses a schedule, and sends a delivery again", async () => {
  let received = 0;
  const receiver = createServer((_, response) => response.end(String(++received)));
  await new Promise((listening) => receiver.listen(0, "127.0.0.1", listening));
  onTestFinished(() => receiver.close().closeAllConnections());
  await dev.client.webhooks.create({
    url: `http://127.0.0.1:${receiver.address().port}/`,
    events: ["run.finished"],
  });
  await dev.client.schedules.put("nightly", { cron: "0 3 29 2 *", input: { request: "Greet." } });
  await submit({ request: "Nap." });
  const page = await open();
  await press(page, "sleeping");
  await page.getByRole("link", { name: "Nap." }).click();
  await press(page, "Wake now");
  await press(page.getByRole("dialog"), "Wake now");
  await page.getByLabel("Payload").fill("{paid");
  await press(page, "Send the signal");
  await shows(page.getByRole("alert"), "Give JSON");
  await page.getByLabel("Payload").fill('{"paid": true}');
  await press(page, "Send the signal");
  await shows(page.getByRole("main"), "Rested.");

  await page.getByRole("link", { name: "Triggers" }).click();
  await press(page, "Pause");
  await press(page.getByRole("dialog"), "Pause");
  await shows(region(page, "Schedules"), "paused");
  await shows(region(page, "Webhooks"), "1 attempt: 200");
  await press(page, "Send again");
  await press(page.getByRole("dialog"), "Send again");
  await eventually(() => received).toBe(2);
});

it.each([
  ["light", 1440],
  ["dark", 360],
])("passes axe and cuts nothing off, in the %s theme at %i px", async (colorScheme, width) => {
  const done = await finished({ request: "Report." });
  const asking = await submit({ request: "Pay Ann." });
  const page = await open();
  await page.setViewportSize({ width, height: 740 });
  await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
  await page.evaluate(AXE);
  const pages = {
    runs: "table",
    inbox: "article",
    agents: "pre",
    triggers: "section",
    [`runs/${asking}`]: "article",
    [`runs/${done}`]: ".clauses li",
    [`runs/${done}?at=3`]: ".event",
    new: "form",
  };
  for (const [path, ready] of Object.entries(pages)) {
    await page.goto(`${dev.url}/console/#/${path}`);
    await page.locator(`main ${ready}`).first().waitFor();
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      serious.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]),
      path,
    ).toEqual([]);
    const beyond = await page
      .locator("a, button, input, select, textarea, .badge")
      .evaluateAll((all) =>
        all
          .filter((each) => each.getBoundingClientRect().right > innerWidth)
          .map(({ outerHTML }) => outerHTML),
      );
    expect(beyond, path).toEqual([]);
  }
  expect((await page.getByLabel("Check 1", { exact: true }).boundingBox()).width).toBeGreaterThan(200);

  await page.goto(`${dev.url}/console/#/runs/${done}?view=events`);
  await page.getByRole("option", { name: "run.finished" }).click();
  const top = async () => (await page.getByRole("region", { name: /^Event \d+$/ }).boundingBox()).y;
  await eventually(top).toBeLessThan(600);
});
