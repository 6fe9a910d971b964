import type { Page } from "playwright-core";
import { z } from "zod";
import { AllowHosts, allowedUrl, listHosts, messageOf, parseUserData, SuretyError } from "#base";
import { defineTool, type Tool, type ToolContext, toolOutput } from "#contracts";
import { SHARED_OPTIONS, TIMEOUT_MARGIN_MS, Timeout } from "../settings.ts";
import { Act, actOn } from "./act.ts";
import { launchChromium } from "./chromium.ts";
import { addressOf, locate, outlineOf, problemOf, Target } from "./page.ts";
import { Visits } from "./visits.ts";

const DEFAULT_STEP_MS = 15_000;
const DEFAULT_IDLE_MS = 600_000;
/** Starting Chromium, finding an element, acting, loading and reading each get a step's time. */
const STEPS_IN_A_CALL = 5;

const BrowserOptions = z.strictObject({
  allowHosts: AllowHosts,
  executablePath: z.string().optional(),
  sandbox: z.literal("none").optional(),
  idleMs: Timeout.optional(),
  ...SHARED_OPTIONS,
});
export type BrowserOptions = z.input<typeof BrowserOptions>;

/** The tools that drive Chromium, with a page for each run. `approval` applies to `browser_act`. */
export function browser(options: BrowserOptions): Tool[] {
  const settings = parseUserData(BrowserOptions, options, "options of browser()");
  const { allowHosts, timeoutMs: timeout = DEFAULT_STEP_MS, idleMs = DEFAULT_IDLE_MS } = settings;
  const visits = new Visits((dir) => launchChromium(settings, dir), idleMs);
  const shared = {
    pool: settings.pool,
    sticky: true,
    timeoutMs: STEPS_IN_A_CALL * timeout + TIMEOUT_MARGIN_MS,
    close: () => visits.close(),
  };
  const onPage = <Result>(context: ToolContext, create: boolean, act: (page: Page) => Promise<Result>) =>
    visits
      .use(context, { create }, (page) => {
        page.context().setDefaultTimeout(timeout);
        return act(page);
      })
      .catch((error) => {
        if (error instanceof SuretyError) throw error;
        const unreachable = /ERR_NAME_NOT_RESOLVED/.test(messageOf(error));
        throw new SuretyError(
          "browser",
          unreachable
            ? `It leads to a host that is unknown or not allowed; use one of ${listHosts(allowHosts)}.`
            : problemOf(error),
        );
      });

  const open = defineTool({
    ...shared,
    name: "browser_open",
    description: `Open a web page and get its outline. Allowed hosts: ${listHosts(allowHosts)}.`,
    input: z.strictObject({ url: z.string().max(16_000) }),
    effect: "read",
    async run(args, context) {
      const url = allowedUrl(allowHosts, args.url);
      return onPage(context, true, async (page) => {
        const response = await page.goto(url.href).catch(async (error) => {
          // Its error page may still be loading, which would interrupt the next call.
          await page.close();
          throw error;
        });
        return outlineOf(page, context, response?.status());
      });
    },
  });
  const act = defineTool({
    ...shared,
    name: "browser_act",
    description: "Act on one element of the open page, and get the page's new outline.",
    input: Act,
    approval: settings.approval,
    run: (args, context) => onPage(context, false, (page) => actOn(page, args, context)),
  });
  const read = defineTool({
    ...shared,
    name: "browser_read",
    description: "Get the outline of the open page as it is now: its text and controls, with their refs.",
    input: z.strictObject({
      waitFor: Target.optional().describe("A selector, or text=Some words, to wait for."),
    }),
    effect: "read",
    run: ({ waitFor }, context) =>
      onPage(context, false, async (page) => {
        if (waitFor) await locate(page, waitFor).first().waitFor();
        return outlineOf(page, context);
      }),
  });
  const screenshot = defineTool({
    ...shared,
    name: "browser_screenshot",
    description: "Keep a picture of the open page's window as evidence.",
    input: z.strictObject({}),
    effect: "read",
    run: (_, context) =>
      onPage(context, false, async (page) => {
        const artifact = context.store(await page.screenshot(), {
          mediaType: "image/png",
          name: "screenshot.png",
        });
        const uri = addressOf(page);
        const summary = `Screenshot of ${uri}`;
        return toolOutput({
          text: `${summary} kept as evidence.`,
          evidence: [{ kind: "screenshot", uri, summary, artifact }],
        });
      }),
  });
  return [open, act, read, screenshot];
}
