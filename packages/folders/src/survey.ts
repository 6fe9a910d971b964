import { mkdir, realpath } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { clip, parseDocument, textIn } from "#base";
import {
  CHECKOUT,
  CheckoutArguments,
  defineTool,
  RepositoryRules,
  RULES_FILE,
  SURVEY,
  type Survey,
  SurveyArguments,
  type ToolContext,
  toolOutput,
} from "#contracts";
import { checkOut, type Supplies } from "./checkout.ts";
import { readIfPossible, readInside } from "./read.ts";
import { SETUP_TIMEOUT_MS } from "./setup/setups.ts";

const NOTES_FILE = "AGENTS.md";
const MAX_NOTES_CHARS = 32_000;
const MAX_RULES_BYTES = 256 * 1024;
const CLONE_TIMEOUT_MS = 15 * 60_000;
export const CHECKOUT_TIMEOUT_MS = CLONE_TIMEOUT_MS + SETUP_TIMEOUT_MS;

export function surveyTool(supplies: Supplies, configFile?: string) {
  return defineTool({
    name: SURVEY,
    description: "Prepare the run's folder and read its rules.",
    input: SurveyArguments,
    effect: "read",
    folder: "read",
    timeoutMs: ({ source }) => (source ? CHECKOUT_TIMEOUT_MS : 60_000),
    async run({ source }, context) {
      const baseCommit = source && (await checkOut(supplies, source, context));
      // A new workspace has no folder yet.
      await mkdir(context.dir, { recursive: true });
      const [rules, notes, config] = await Promise.all([
        readRules(context),
        storeNotes(context),
        configFile ? globsFor(configFile, context.dir) : [],
      ]);
      const facts: Survey = {
        alwaysProtected: [RULES_FILE, "surety.config.*", ...config],
        ...(rules && { rules }),
        ...(notes && { notes }),
        ...(baseCommit && { baseCommit }),
      };
      const found = rules ? `Read ${RULES_FILE}.` : `The folder has no ${RULES_FILE}.`;
      return toolOutput({ text: baseCommit ? `Checked out ${baseCommit}. ${found}` : found, facts });
    },
  });
}

/** For a fork, which inherits its original's survey. */
export function checkoutTool(supplies: Supplies) {
  return defineTool({
    name: CHECKOUT,
    description: "Prepare a fork's own checkout.",
    input: CheckoutArguments,
    effect: "read",
    folder: "read",
    timeoutMs: CHECKOUT_TIMEOUT_MS,
    run: async ({ source }, context) => `Checked out ${await checkOut(supplies, source, context)}.`,
  });
}

/** Rules that can't be read are an error: passing over them would quietly weaken the contract. */
async function readRules(context: ToolContext): Promise<RepositoryRules | undefined> {
  const file = await readInside(RULES_FILE, context, MAX_RULES_BYTES);
  return file && parseDocument(RepositoryRules, file.bytes, RULES_FILE);
}

async function storeNotes(context: ToolContext) {
  const file = await readIfPossible(NOTES_FILE, context);
  const text = file && textIn(file.bytes)?.replaceAll("\r\n", "\n");
  if (!text?.trim()) return undefined;
  return context.store(clip(text, MAX_NOTES_CHARS), { mediaType: "text/markdown", name: NOTES_FILE });
}

/** The file by its own name and, if it is a symlink, by its target's, wherever these lie in the folder. */
async function globsFor(file: string, dir: string): Promise<string[]> {
  const real = (path: string) => realpath(path).catch(() => path);
  const [root, parent, target] = await Promise.all([real(dir), real(dirname(file)), real(file)]);
  return [...new Set([join(parent, basename(file)), target])]
    .map((path) => relative(root, path))
    .filter((path) => !path.startsWith("../"))
    .map((path) => path.replace(/[\\*?[\]{}()!+@|]/g, "\\$&"));
}
