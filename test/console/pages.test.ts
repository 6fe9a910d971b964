import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TESTS } from "../support/bug.ts";
import { shows } from "../support/console.ts";
import { CHROMIUM } from "../support/programs.ts";
import { dev, MARKUP, model, open, press, region, runIdOf, submit, useConsole } from "./console.fixture.ts";

const it = test.runIf(CHROMIUM);

useConsole();

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path(), "utf8");
}

it("starts a run, approves a call, moves the slider and forks", async () => {
  const page = await open();
  await page.getByRole("link", { name: "New run" }).click();
  await page.getByLabel("Request").fill("Fix the sum.");
  await page.getByLabel("Check 1", { exact: true }).fill(TESTS);
  await page.getByLabel("Fails first").check();
  const notes = { name: "notes.ts", mimeType: "video/mp2t", buffer: Buffer.from("// 2 + 3 gives -1") };
  await page.locator("input[type=file]").setInputFiles(notes);
  await press(page, "Start run");

  const approval = page.getByRole("article", { name: "Approval" });
  await shows(approval, "Sums add up again.");
  await press(approval, "Approve");
  await shows(region(page, "Result"), "Every clause passed");
  await shows(page.getByRole("main"), "Now it adds.");
  const runId = runIdOf(page);
  const events = await dev.client.events(runId);
  expect(events.at(-1).data.result).toMatchObject({ outcome: "completed", assurance: "checked" });
  expect(events[0].data.attachments).toMatchObject([{ name: "notes.ts", mediaType: "text/plain" }]);
  expect(readFileSync(join(dev.dir, "src/sum.sh"), "utf8")).toContain(" + ");
  await region(page, "Contract").locator("summary", { hasText: "diff" }).first().click();
  await shows(page.locator(".diff .added"), "+echo $(($1 + $2))");

  const asked = events.find(({ type }) => type === "approval.requested");
  await press(page, "events");
  await page.getByRole("slider").fill(String(asked.seq));
  await shows(page.getByRole("note"), "the run was waiting. Now it is completed.");
  await shows(page.locator("main > header"), "completed");
  await shows(region(page, "Budget"), "3 / 100");
  await shows(region(page, "Contract"), "not checked");
  expect(await approval.count()).toBe(0);
  expect(await region(page, "Result").count()).toBe(0);

  const last = events.findLast(({ type }) => type === "model.requested");
  await page.getByRole("slider").fill(String(last.seq));
  await shows(page.getByRole("list", { name: "Messages" }).locator("li").last(), "Sums add up again.");
  await press(page, "manifest");
  await shows(page.getByRole("complementary"), last.data.manifest.bodySha256.slice(0, 24));
  await press(page, "bytes");
  const body = await downloaded(page, page.getByRole("button", { name: "Download as sent" }));
  expect(body).toBe(model.requests.findLast(({ user }) => user.includes("Fix the sum")).body);
  await press(page, "raw reply");
  await shows(page.getByRole("complementary"), "chat.completion.chunk");

  await page.keyboard.press("k");
  await expect.poll(() => page.url()).toContain(`at=${last.seq - 1}`);
  await page.keyboard.press("f");
  await press(page.getByRole("dialog"), "Fork");
  await shows(page.locator("main > header"), `Forked at event ${last.seq - 1}`);
  await region(page, "Result").waitFor();
  expect(runIdOf(page)).not.toBe(runId);
  expect(await dev.client.wait(runIdOf(page))).toMatchObject({ finalOutput: [{ text: "Now it adds." }] });
  expect(await dev.client.events(runId)).toEqual(events);
}, 150_000);

it("keeps markup as text, in the page and in a download", async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"/>`;
  const file = await dev.client.artifacts.upload(svg, { mediaType: "image/svg+xml", name: "<b>a</b>.svg" });
  const page = await open(await submit({ request: `Markup ${MARKUP}`, attachments: [file] }));
  const approval = page.getByRole("article", { name: "Approval" });
  await shows(approval, `${MARKUP}‹U+202E›txt.exe`);
  await approval.getByLabel("Reason").fill(MARKUP);
  await press(approval, "Approve");

  await region(page, "Result").waitFor();
  await shows(page.locator(".markdown"), MARKUP);
  expect(await page.locator("main :is(img, script, b)").count()).toBe(0);
  await press(page, "events");
  await page.getByRole("option", { name: "approval.decided" }).click();
  await shows(page.getByRole("complementary"), MARKUP);
  await page.getByText("<b>a</b>.svg").click();
  await shows(region(page, "Request"), svg);
  expect(await downloaded(page, region(page, "Request").getByRole("button", { name: "Download" }))).toBe(svg);
  expect(await page.locator("main :is(img, script, b)").count()).toBe(0);

  await page.keyboard.press("r");
  await shows(page.getByRole("table"), MARKUP);
  expect(await page.locator("main :is(img, script)").count()).toBe(0);
});

it("serves its files without a key, under a policy that allows nothing from outside", async () => {
  const response = await fetch(`${dev.url}/console`);
  expect(response.url).toBe(`${dev.url}/console/`);
  expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  expect((await fetch(`${dev.url}/console/assets/gone.js`)).status).toBe(404);
});
