import { expect, it } from "vitest";
import { createClient } from "../../packages/client/src/index.ts";
import { History } from "../../packages/console/src/history.ts";
import { fold } from "../../packages/state/src/index.ts";
import { shows } from "../support/console.ts";
import { dev, echo, MARKUP, musing, open, press, region, submit, useConsole } from "./console.fixture.ts";

useConsole();

it("shows a reply as it is written, takes a message, and cancels", async () => {
  const runId = await submit({ request: "Muse." });
  const page = await open();
  const stream = page.waitForResponse((response) => /event-stream/.test(response.headers()["content-type"]));
  await page.getByRole("link", { name: "Muse." }).click();
  await stream;
  musing.release();
  await shows(page.locator(".writing"), "Let me");

  await page.getByLabel("Message").fill("Take your time.");
  await page.keyboard.press("Enter");
  await shows(page.locator(".speech.user").last(), "Take your time.");
  await press(page, "Cancel run");
  await press(page, "Cancel the run");
  await shows(region(page, "Result"), "Stopped: cancelled");
  expect(await dev.client.wait(runId)).toMatchObject({ outcome: "cancelled" });
});

it("goes on with a run after the gateway has died, and shows its pictures", async () => {
  const page = await open();
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 20 } });
  const file = await dev.client.artifacts.upload(picture, { mediaType: "image/png", name: "page.png" });
  const runId = await submit({ request: "Markup, with a picture.", attachments: [file] });
  await page.goto(`${dev.url}/console/#/runs/${runId}`);
  await page.getByRole("article", { name: "Approval" }).waitFor();
  await page.getByText("page.png").click();
  await expect
    .poll(() => page.getByAltText("page.png").evaluate((image) => image.naturalWidth), { timeout: 30_000 })
    .toBe(40);

  process.kill((await dev.currentPids()).gateway, "SIGKILL");
  await shows(page.getByRole("banner"), "The gateway doesn't answer");
  await page.getByText("The gateway doesn't answer").waitFor({ state: "detached" });
  await press(page, "Approve");
  await region(page, "Result").waitFor();
});

it("answers a question and resolves an unknown effect in the inbox", async () => {
  const runId = await submit({ request: "Ask." });
  const page = await open();
  await page.getByRole("link", { name: "Inbox" }).click();
  await page.getByRole("textbox", { name: "Answer" }).fill("A-17");
  await press(page, "Answer");

  const effect = page.getByRole("article", { name: "Unknown effect" });
  await shows(effect, "A-17");
  await effect.getByLabel("Note").fill("It is in the ledger.");
  await page.keyboard.press("Enter");
  await press(effect, "It happened");
  await shows(effect, "It happened, says");
  const resolved = (await dev.client.events(runId)).filter(({ type }) => type === "effect.resolved");
  expect(resolved).toMatchObject([
    { data: { outcome: "done", observation: expect.stringContaining("ledger") } },
  ]);
});

it("says why a run stopped, and leads to the event at fault", async () => {
  const runId = await submit({ request: "Insist.", budget: { maxModelCalls: 2 } });
  const page = await open(runId);
  await shows(region(page, "Result"), "Stopped: max model calls");
  await shows(region(page, "Result"), "Likely at fault: the tool");
  await press(page, "events");
  await shows(region(page, "Where it went"), "#2 main task");

  await page.getByRole("link", { name: "See event" }).click();
  await shows(page.getByRole("option", { selected: true }), "refuse");
});

it("draws each version of a plan, and links children to their parent", async () => {
  const runId = await submit({ request: "Replan." });
  const page = await open(runId);
  await region(page, "Result").waitFor();
  await press(page, "events");
  const plan = region(page, "Plan");
  await shows(plan.getByRole("button", { name: "constructor" }), "succeeded");
  await shows(plan, "replanned: path closed");
  await plan.getByRole("group").getByRole("button").first().click();
  await shows(plan.getByRole("button", { name: "first" }), "failed");

  await region(page, "Child runs").getByRole("link", { name: "Greet the user." }).click();
  await shows(page.locator(".markdown"), "Hello.");
  expect(await page.getByRole("link", { name: "Parent run" }).getAttribute("href")).toBe(`#/runs/${runId}`);
});

it("holds only the rows in view, and reaches every state from its checkpoints", async () => {
  const runId = await submit({
    request: "Many.",
    plan: { tasks: Array.from({ length: 40 }, (_, n) => echo(`t${n}`)) },
  });
  await dev.client.wait(runId);
  const events = await dev.client.events(runId);
  const history = new History();
  for (const event of [...events.slice(0, 60), ...events]) history.add(event);
  for (const { seq } of events) expect(history.stateAt(seq)).toEqual(fold(events.slice(0, seq)));

  const page = await open(runId);
  await press(page, "events");
  await page.getByRole("option", { name: "run.finished" }).waitFor();
  expect(await page.getByRole("option").count()).toBeLessThan(events.length / 2);
  await page.getByRole("listbox").press("Home");
  await shows(page.getByRole("option", { selected: true }), "run.accepted");
  await page.getByLabel("Filter events").fill("task.finished t39");
  await shows(page.getByRole("listbox"), "t39 succeeded");
  expect(await page.getByRole("option").count()).toBe(1);
});

it("shows what a version changes, and activates it", async () => {
  const [{ definition }] = await dev.client.agents.list("helper");
  await dev.client.agents.publish([{ ...definition, version: "2", instructions: "Be brief." }]);
  const page = await open();
  await page.getByRole("link", { name: "Agents" }).click();
  await page.getByRole("link", { name: "helper" }).click();
  await page.getByRole("link", { name: "2", exact: true }).click();
  await shows(page.locator(".removed"), "-instructions: Do as asked.");
  await shows(page.locator(".added"), "+instructions: Be brief.");
  expect(await page.locator("ins").allInnerTexts()).toEqual(["Be", "brief"]);

  await press(page, "Activate");
  await press(page.getByRole("dialog"), "Activate");
  await page.getByRole("link", { name: "2 active" }).waitFor();
  expect(await dev.client.agents.list("helper")).toMatchObject([{ active: false }, { active: true }]);

  await page.goto(`${dev.url}/console/#/agents/helper?version=9`);
  await shows(page.getByRole("main"), "helper has no version “9”");
});

it("takes the key out of the address, shares it with a new tab, and forgets it on signing out", async () => {
  const page = await open();
  await page.getByRole("heading", { name: "Runs", exact: true }).waitFor();
  expect(page.url()).toBe(`${dev.url}/console/#/runs`);

  const other = await page.context().newPage();
  await other.goto(dev.url);
  await press(other, "Sign out");
  await page.getByLabel("API key").waitFor();
  expect(await page.evaluate("sessionStorage.length + localStorage.length")).toBe(0);

  await page.getByLabel("API key").fill("wrong");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("alert"), "key");
});

it("filters and starts runs with a key that is not the operator's", async () => {
  await dev.client.wait(await submit({ request: "Greet Ada.", userId: "ada" }));
  await dev.client.wait(await submit({ request: "Greet Bo.", userId: "bo" }));
  const { key } = await dev.client.keys.create({ name: "narrow", scopes: ["read", "submit"] });
  const page = await open("no-such-run", key);
  await shows(page.getByRole("alert"), "no-such-run");

  await page.keyboard.press("r");
  await page.getByLabel("User").fill("ada");
  await expect
    .poll(() => page.locator("tbody a").allInnerTexts(), { timeout: 30_000 })
    .toEqual(["Greet Ada."]);
  await press(page, "running");
  await shows(page.getByRole("main"), "No run matches");
  await page.keyboard.press("a");
  await shows(page.getByRole("main"), "operator's key");

  await page.keyboard.press("n");
  await page.getByLabel("Request").fill("Greet Cy.");
  await page.getByLabel("Agent").selectOption("main@1");
  await press(page, "Start run");
  await shows(page.locator(".markdown"), "Hello.");
});

it("switches the operator's workspace, keeps it over a reload, and shows its usage", async () => {
  await dev.client.workspaces.create("acme");
  await dev.client.wait((await dev.client.submit({ request: "Greet us.", userId: "at-home" })).runId);
  const acme = createClient({ ...dev, workspaceId: "acme" });
  const { usage } = await acme.wait((await acme.submit({ request: "Greet Acme.", userId: MARKUP })).runId);

  const page = await open();
  await page.getByLabel("Workspace").selectOption("acme");
  await page.reload();
  await expect
    .poll(() => page.locator("tbody a").allInnerTexts(), { timeout: 30_000 })
    .toEqual(["Greet Acme."]);

  await page.getByRole("link", { name: "Usage" }).click();
  await press(page, "user");
  await shows(page.locator("tbody"), `${MARKUP}\t1\t${usage.inputTokens.toLocaleString("en")}`);
  await page.getByLabel("Workspace").selectOption("default");
  await press(page, "user");
  await page.getByRole("cell", { name: "at-home" }).waitFor();
});
