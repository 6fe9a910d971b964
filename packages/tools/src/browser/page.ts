import { stripVTControlCharacters } from "node:util";
import type { Locator, Page } from "playwright-core";
import { z } from "zod";
import { brief, clip, messageOf } from "#base";
import { type ToolContext, toolOutput } from "#contracts";

const MAX_OUTLINE_CHARS = 500_000;

export const Target = z
  .string()
  .min(1)
  .max(1000)
  .describe("A ref from the latest outline, such as e5, or a CSS selector, or text=Some words.");

export function locate(page: Page, target: string): Locator {
  return page.locator(/^(f\d+)?e\d+$/.test(target) ? `aria-ref=${target}` : target);
}

export async function outlineOf(page: Page, context: ToolContext, status?: number) {
  const outline = clip(await page.ariaSnapshot({ mode: "ai" }), MAX_OUTLINE_CHARS);
  const facts = { url: addressOf(page), title: brief(await page.title(), 200), ...(status && { status }) };
  const summary = `${facts.title} (${facts.url})${status ? `: HTTP ${status}` : ""}`;
  const text = `${summary}\n${outline}`;
  const artifact = context.store(text, { mediaType: "text/plain" });
  return toolOutput({
    text,
    facts,
    value: { ...facts, outline },
    evidence: [{ kind: "response", uri: facts.url, summary, artifact }],
  });
}

export function addressOf(page: Page): string {
  return brief(page.url(), 2000);
}

export function problemOf(error: unknown): string {
  return brief(stripVTControlCharacters(messageOf(error)), 600);
}
