import { z } from "zod";
import { Label } from "./names.ts";

/* An application's own data on a run. Children and forks inherit it, and no model sees it. */

/** The context is part of a run's state, which messages carry. */
const MAX_CONTEXT_BYTES = 64 * 1024;
export const MAX_LABELS = 32;

export const RunContext = z
  .unknown()
  .refine(
    (context) => new TextEncoder().encode(JSON.stringify(context)).length <= MAX_CONTEXT_BYTES,
    `keep it within ${MAX_CONTEXT_BYTES} bytes of JSON`,
  )
  .describe("JSON for tools, middleware and approval rules. No model sees it.");

export const LabelName = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$/);

export const Labels = z
  .record(LabelName, Label, {
    error: ({ code }) =>
      code === "invalid_key" ? "start with a letter or digit, and use up to 64 of those or _ . -" : undefined,
  })
  .refine((labels) => Object.keys(labels).length <= MAX_LABELS, `give at most ${MAX_LABELS} labels`)
  .describe("Short strings by name, for filters, webhooks and usage.");
export type Labels = z.infer<typeof Labels>;
