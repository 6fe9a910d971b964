import { allowedUrl, brief, type Host, messageOf } from "#base";
import type { Delivery, Runtime, Subscription, Webhook } from "#runtime";
import { cloudEventOf } from "../feed/cloud-event.ts";
import { startPolling } from "../polling.ts";
import { type Attempt, resultOf } from "./backoff.ts";
import { POST_TIMEOUT_MS, type Post, postOverHttp } from "./post.ts";
import { signedHeaders } from "./signing.ts";

const POLL_MS = 1_000;
/** An attempt that is not recorded by then counts as lost with its gateway. */
const LEASE_MS = POST_TIMEOUT_MS + 5_000;
/** Each webhook has slots of its own, so a slow receiver holds up only its own deliveries. */
const SLOTS_PER_WEBHOOK = 8;

/**
 * Sends the deliveries that commits have made. Every gateway does, and none needs NATS for it. A delivery stays
 * pending until an attempt is recorded, so a crash repeats some and loses none.
 */
export function startSender(runtime: Runtime, allowHosts: Host[], post: Post = postOverHttp): Subscription {
  const { store, clock, logger } = runtime;
  /** Each attempt, with the id of its webhook. */
  const attempts = new Map<Promise<void>, string>();

  const polling = startPolling(runtime, "Webhooks", async () => {
    const inFlight: Record<string, number> = {};
    for (const webhookId of attempts.values()) inFlight[webhookId] = (inFlight[webhookId] ?? 0) + 1;
    const now = clock.now();
    const claim = { now, until: now + LEASE_MS, perWebhook: SLOTS_PER_WEBHOOK, inFlight };
    for (const { webhook, delivery } of await store.deliveries.claim(claim)) {
      const attempt: Promise<void> = deliver(webhook, delivery)
        .catch((err: unknown) => logger.warn({ err, runId: delivery.runId }, "A delivery will be repeated"))
        .finally(() => {
          attempts.delete(attempt);
          polling.wake();
        });
      attempts.set(attempt, webhook.id);
    }
    return POLL_MS;
  });

  async function deliver(webhook: Webhook, delivery: Delivery): Promise<void> {
    const { runId, seq } = delivery;
    const [event] = await store.log.read(
      { workspaceId: webhook.workspaceId, runId },
      { after: seq - 1, limit: 1 },
    );
    // Its run has been purged this moment, and the delivery with it.
    if (!event) return;
    const answer = await send(
      webhook,
      delivery.id,
      cloudEventOf({ ...event, json: JSON.stringify(event.data) }),
    );
    const result = resultOf(delivery, { ...answer, at: clock.now() });
    await store.deliveries.record(delivery, result);
    if (result.status === "failed")
      logger.warn(
        { webhookId: webhook.id, runId, ...answer },
        "A delivery has failed for a day, and is given up",
      );
  }

  async function send(webhook: Webhook, id: string, body: Buffer): Promise<Omit<Attempt, "at">> {
    try {
      // The list may have changed since the webhook was made.
      const url = allowedUrl(allowHosts, webhook.url);
      return { statusCode: await post(url, signedHeaders(webhook, id, body, clock.now()), body) };
    } catch (error) {
      // Fetch says only "fetch failed", and keeps the reason as the cause.
      return { error: brief(messageOf((error instanceof TypeError && error.cause) || error), 300) };
    }
  }

  return {
    async stop() {
      await polling.stop();
      await Promise.all(attempts.keys());
    },
  };
}
