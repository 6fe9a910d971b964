import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { refunds } from "../../examples/refund/payments.mjs";
import { launchBrowser, shows } from "../support/console.ts";
import { freshFolder } from "../support/fresh.ts";

const envFor = (folder) => ({ ...process.env, OPENAI_API_KEY: "", OPENAI_BASE_URL: "", DEMO_DIR: folder });

function startExample(folder) {
  const args = ["examples/support-chat/run.mjs", "--data-dir", freshFolder()];
  const child = spawn(process.execPath, args, { env: envFor(folder), stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close");
  let printed = "";
  child.stdout.on("data", (chunk) => (printed += chunk));
  onTestFinished(async () => {
    child.kill();
    expect(await ended).toEqual([0, null]);
  });
  return {
    restart: () => child.stdin.write("\n"),
    async prints(pattern) {
      await expect.poll(() => printed, { timeout: 90_000 }).toMatch(pattern);
      return printed.match(pattern)[0];
    },
  };
}

it("survives a reload in mid-answer and a restart during the approval, and pays once", {
  timeout: 180_000,
}, async () => {
  const folder = freshFolder();
  const example = startExample(folder);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  const log = page.getByRole("log");
  const press = (name) => page.getByRole("button", { name }).click();
  const timesShown = async (text) => (await log.innerText()).split(text).length - 1;
  async function send(text) {
    await page.getByLabel("Message").fill(text);
    await press("Send");
  }

  await page.goto(await example.prints(/http:\/\/[\d.]+:\d+/));
  await send("My lamp arrived broken.");
  await shows(log, "I am sorry");
  expect(await timesShown("confirm the refund")).toBe(0);
  await page.reload();
  await shows(log, "Refund $129.00 for order A-1017?");
  expect(await log.innerText()).toMatch(/^My lamp arrived broken\.\s+I am sorry.*confirm the refund below\./);

  example.restart();
  await example.prints(/is down/);
  await press("Confirm");
  await page.getByRole("alert").waitFor();
  await example.prints(/is back/);
  expect(refunds(join(folder, "support-chat"))).toEqual([]);
  await press("Try again");
  await press("Confirm");
  await shows(page.getByRole("list"), "$129.00");

  await send("Refund it again.");
  await shows(log, "refunded already");
  for (const _ of ["as it was streamed", "from the transcript"]) {
    await shows(page.locator("[aria-busy=false]"), "refunded already");
    const texts = ["My lamp", "I am sorry", "on its way", "refunded already", "Confirm"];
    expect(await Promise.all(texts.map(timesShown))).toEqual([1, 1, 1, 1, 0]);
    await page.reload();
  }
  expect(refunds(join(folder, "support-chat"))).toMatchObject([{ cents: 12_900, userId: "ada" }]);
  expect(faults).toEqual([]);
});

it("follows up after three days of skipped time", async () => {
  const args = ["--test", "--test-reporter=tap", "examples/support-chat/follow-up.test.mjs"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: envFor(freshFolder()) });
  expect(stdout).toContain("# pass 1");
});
