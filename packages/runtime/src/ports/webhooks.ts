import type { DeliveriesQuery, DeliveryView, WebhookView } from "#contracts";

export type WebhookKey = { workspaceId: string; id: string };

export type Webhook = WebhookKey &
  WebhookView & {
    /** Signing needs the secret itself, so it can't be stored as a hash. */
    secret: string;
    /** The one before the last rotation. */
    previous?: { secret: string; until: number };
  };

export interface Webhooks {
  create(webhook: Webhook): Promise<void>;
  find(key: WebhookKey): Promise<Webhook | undefined>;
  /** Oldest first. */
  list(workspaceId: string): Promise<Webhook[]>;
  /** The present secret becomes `previous`, until that time. */
  rotate(key: WebhookKey, secret: string, until: number): Promise<Webhook | undefined>;
  /** Its deliveries go with it. */
  delete(key: WebhookKey): Promise<boolean>;
}

export type Delivery = DeliveryView & {
  webhookId: string;
  /** Failed attempts since it was made, or last sent again. */
  failures: number;
};

export type DeliveryClaim = {
  now: number;
  /** Each claimed delivery is due again then, unless its attempt has been recorded. */
  until: number;
  /** How many of one webhook's may be claimed, less those that `inFlight` counts under its id. */
  perWebhook: number;
  inFlight: Record<string, number>;
};

export type AttemptResult = Pick<Delivery, "status" | "failures" | "lastAttempt" | "nextAttemptAt">;

/** A commit makes them: one for each of its notices and each webhook of the workspace that wants it. */
export interface Deliveries {
  /** Those that are due, each webhook's longest due first. One caller gets each, and it counts as an attempt. */
  claim: (claim: DeliveryClaim) => Promise<{ webhook: Webhook; delivery: Delivery }[]>;
  /** Does nothing if the delivery has been claimed or sent again since. */
  record(claimed: Delivery, result: AttemptResult): Promise<void>;
  /** Newest first. */
  list(webhookId: string, filter: DeliveriesQuery & { limit: number }): Promise<Delivery[]>;
  /** Makes it due now, whatever its status, with a whole day of attempts before it. */
  resend(webhookId: string, id: string, now: number): Promise<Delivery | undefined>;
}
