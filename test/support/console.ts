import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { CHROMIUM } from "./programs.ts";

export const launchBrowser = () => chromium.launch({ executablePath: CHROMIUM });

/**
 * A fresh profile on the console of the gateway at `url`. The test fails at its end if a page threw, broke
 * its Content-Security-Policy, opened an alert or asked another origin for anything.
 */
export async function openConsole(browser, url, fragment = "") {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const faults = [];
  context.setDefaultTimeout(30_000);
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("dialog", (dialog) => faults.push(`An alert: ${dialog.message()}`));
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  await context.exposeFunction("reportFault", (fault) => faults.push(fault));
  await context.addInitScript(
    `addEventListener("securitypolicyviolation", (event) => reportFault("Refused by " + event.violatedDirective))`,
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(`${url}/console/${fragment}`);
  return page;
}

/** Waits until this part of the page shows the text. */
export const shows = (part, text) =>
  expect.poll(() => part.innerText(), { timeout: 30_000, interval: 25 }).toContain(text);
