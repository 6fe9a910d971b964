import { z } from "zod";
import { Id, Label } from "./names.ts";
import { limit, next } from "./pages.ts";

/** Each is an event's type, but `effect.unknown`: that is a `tool.finished` with the status `unknown`. */
export const WebhookEvent = z.enum([
  "run.finished",
  "approval.requested",
  "input.requested",
  "effect.unknown",
]);
export type WebhookEvent = z.infer<typeof WebhookEvent>;

/** The feed writes a type with `surety.` before it, and so may a caller. */
const withoutPrefix = (name: unknown) => (typeof name === "string" ? name.replace(/^surety\./, "") : name);

export const WebhookRequest = z.strictObject({
  url: z.string().max(2048).describe("On a host in the config's `webhooks.allowHosts`."),
  events: z.array(z.preprocess(withoutPrefix, WebhookEvent)).min(1).max(16),
});
export type WebhookRequest = z.infer<typeof WebhookRequest>;

export const WebhookView = z.object({
  id: z.string(),
  url: z.string(),
  events: z.array(WebhookEvent),
  createdAt: z.number(),
});
export type WebhookView = z.infer<typeof WebhookView>;

export const WebhookList = z.strictObject({ webhooks: z.array(WebhookView) });

export const WebhookWithSecret = WebhookView.extend({
  secret: z.string().describe("Shown this once. It signs each delivery as Standard Webhooks says."),
});
export type WebhookWithSecret = z.infer<typeof WebhookWithSecret>;

export const RotationRequest = z.strictObject({
  overlapSeconds: z
    .int()
    .min(0)
    .max(7 * 24 * 3600)
    .optional()
    .describe("How long the last secret signs too. A day, if absent."),
});
export type RotationRequest = z.infer<typeof RotationRequest>;

export const DeliveryStatus = z.enum(["pending", "delivered", "failed"]);

export const DeliveryView = z.object({
  id: z.string().describe("The event's id, which is also the header `webhook-id`."),
  event: WebhookEvent,
  runId: z.string(),
  seq: z.int(),
  createdAt: z.number(),
  status: DeliveryStatus,
  attempts: z.int(),
  nextAttemptAt: z.number().optional(),
  lastAttempt: z
    .strictObject({ at: z.number(), statusCode: z.int().optional(), error: z.string().optional() })
    .optional(),
});
export type DeliveryView = z.infer<typeof DeliveryView>;

export const DeliveriesQuery = z.strictObject({
  status: DeliveryStatus.optional(),
  runId: Id.optional(),
  after: Label.optional(),
  limit,
});
export type DeliveriesQuery = z.infer<typeof DeliveriesQuery>;

export const DeliveryPage = z.strictObject({ deliveries: z.array(DeliveryView), next });
export type DeliveryPage = z.infer<typeof DeliveryPage>;
