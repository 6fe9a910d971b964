import type { Dialog, Page } from "playwright-core";
import { z } from "zod";
import { brief, messageOf } from "#base";
import { type ToolContext, toolOutput } from "#contracts";
import { locate, outlineOf, problemOf, Target } from "./page.ts";

const MAX_DIALOGS = 5;
/** Playwright's words for an action that it refused before it sent anything. It has no codes. */
const REFUSED =
  /Unknown key|Element is not an? <|cannot be filled|Cannot type text|Malformed value|did not find some options|option being selected is not enabled/;

export const Act = z
  .strictObject({
    action: z.enum(["click", "fill", "select", "press", "hover"]),
    target: Target,
    value: z
      .string()
      .max(100_000)
      .optional()
      .describe("The text to fill in, the option, or a key such as Enter."),
    confirm: z.boolean().optional().describe("Answer OK if the page asks in a dialog. Default: Cancel."),
  })
  .refine(
    ({ action, value }) => value !== undefined || action === "click" || action === "hover",
    "fill, select and press need a value",
  );
type Act = z.infer<typeof Act>;

/** A dialog is in no outline, and one that is cancelled unseen would make the action look done. */
export async function actOn(page: Page, act: Act, context: ToolContext) {
  const notes: string[] = [];
  const answer = (dialog: Dialog) => {
    const accepts = act.confirm || ["alert", "beforeunload"].includes(dialog.type());
    const outcome = accepts ? "got OK" : "was cancelled; to answer OK, act again with confirm";
    if (notes.length < MAX_DIALOGS) notes.push(`[The dialog "${brief(dialog.message(), 300)}" ${outcome}.]`);
    // It fails only if the page is gone, which the action then reports.
    (accepts ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(() => undefined);
  };
  page.on("dialog", answer);
  const output = await perform(page, act, context).finally(() => page.off("dialog", answer));
  return toolOutput({ ...output, text: [...notes, output.text].join("\n") });
}

async function perform(page: Page, { action, target, value = "" }: Act, context: ToolContext) {
  const element = locate(page, target);
  // A trial acts on nothing, so an element that is missing, covered or disabled is a plain error.
  await element.click({ trial: true });
  if (action === "fill" && !(await element.isEditable())) throw new Error(`${target} is read-only.`);
  const unsure = (error: unknown) =>
    toolOutput({ status: "unknown", text: `The ${action} may have taken effect: ${problemOf(error)}` });
  const actions = {
    click: () => element.click(),
    fill: () => element.fill(value),
    select: () => element.selectOption(value),
    press: () => element.press(value),
    hover: () => element.hover(),
  };
  try {
    await actions[action]();
  } catch (error) {
    // Any action may have reached the page's handlers before the wait for them failed.
    if (REFUSED.test(messageOf(error)) && !page.isClosed()) throw error;
    return unsure(error);
  }
  try {
    const shown = page.context().pages().at(-1) ?? page;
    await shown.waitForLoadState();
    return await outlineOf(shown, context);
  } catch (error) {
    if (context.signal.aborted || page.context().pages().length === 0) return unsure(error);
    return toolOutput({ text: `The ${action} was done, but the page can't be read: ${problemOf(error)}` });
  }
}
