import { readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "vite";
import { it, onTestFinished } from "vitest";
import { follow } from "../manual/follow.ts";
import { blocksOf } from "../manual/pages.ts";
import { launchBrowser, shows } from "../support/console.ts";
import { freshFolder, writeFolder } from "../support/fresh.ts";

const CHAT = "docs/how-to/chat-in-a-web-app.md";
const others = readdirSync("docs/how-to")
  .map((name) => `docs/how-to/${name}`)
  .filter((page) => page !== CHAT);

it.for(others)("%s prints what it says", async (page) => {
  await follow(page, { installed: page.includes("/from-") });
});

it(`${CHAT} gives a chat that works, in its plain page and in React`, async () => {
  const origin = (await follow(CHAT)).withPorts("http://127.0.0.1:3000");
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.on("pageerror", (error) => console.error(error));
  async function send(text: string) {
    await page.locator("input").fill(text);
    await page.keyboard.press("Enter");
  }

  await page.goto(origin, { waitUntil: "networkidle" });
  await send("What did I order?");
  await shows(page.locator("body"), "You have one order");
  await send("Cancel it.");
  await shows(page.locator("body"), "Confirm");
  await page.reload();
  await page.getByRole("button", { name: "Decline" }).click();
  await shows(page.locator("body"), "I have changed nothing.");

  await page.evaluate(`document.body.innerHTML = '<div id="root"></div>'`);
  await page.addScriptTag({ content: await reactChat(), type: "module" });
  await send("Cancel it after all.");
  await page.getByRole("button", { name: /Confirm/ }).click();
  await shows(page.locator("body"), "Your order A-17 is cancelled.");
});

/** The page's React component, as a script that shows it. */
async function reactChat() {
  const component = blocksOf(CHAT).find(({ language }) => language === "tsx")?.content;
  const show = `import { createRoot } from "react-dom/client"; createRoot(root).render(<Support />);`;
  const root = writeFolder(freshFolder(), { "main.tsx": `${component}${show}` });
  symlinkSync(resolve("node_modules"), join(root, "node_modules"));
  const { output } = await build({
    root,
    logLevel: "error",
    resolve: { alias: { "surety/client": resolve("dist/packages/client/src/index.js") } },
    build: { write: false, rollupOptions: { input: join(root, "main.tsx") } },
  });
  return output[0].code;
}
