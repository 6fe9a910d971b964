import type { Append, Deliveries, Delivery, Webhook, WebhookKey, Webhooks } from "#runtime";
import { noticedEvents } from "../../store/appends.ts";
import { throughJson } from "./json.ts";

type Entry = { webhook: Webhook; deliveries: Map<string, Delivery> };

export function memoryWebhooks() {
  const entries = new Map<string, Entry>();
  const entriesOf = (workspaceId: string) =>
    [...entries.values()].filter(({ webhook }) => webhook.workspaceId === workspaceId);
  const stored = ({ workspaceId, id }: WebhookKey) =>
    entriesOf(workspaceId).find(({ webhook }) => webhook.id === id)?.webhook;

  const webhooks: Webhooks = {
    async create(webhook) {
      entries.set(webhook.id, { webhook: throughJson(webhook), deliveries: new Map() });
    },

    find: async (key) => structuredClone(stored(key)),

    list: async (workspaceId) => throughJson(entriesOf(workspaceId).map(({ webhook }) => webhook)),

    async rotate(key, secret, until) {
      const webhook = stored(key);
      if (!webhook) return undefined;
      return throughJson(Object.assign(webhook, { secret, previous: { secret: webhook.secret, until } }));
    },

    delete: async (key) => stored(key) !== undefined && entries.delete(key.id),
  };

  function keepNotices(append: Append): void {
    for (const notice of noticedEvents(append)) {
      for (const { webhook, deliveries } of entriesOf(append.workspaceId)) {
        if (!webhook.events.includes(notice.event)) continue;
        deliveries.set(notice.id, {
          ...notice,
          webhookId: webhook.id,
          runId: append.runId,
          status: "pending",
          attempts: 0,
          failures: 0,
          nextAttemptAt: notice.createdAt,
        });
      }
    }
  }

  return { webhooks, deliveries: memoryDeliveries(entries), keepNotices };
}

function memoryDeliveries(entries: ReadonlyMap<string, Entry>): Deliveries {
  return {
    async claim({ now, until, perWebhook, inFlight }) {
      const claimed = [...entries.values()].flatMap(({ webhook, deliveries }) =>
        [...deliveries.values()]
          .filter(({ nextAttemptAt = Infinity }) => nextAttemptAt <= now)
          .sort((a, b) => Number(a.nextAttemptAt) - Number(b.nextAttemptAt))
          .slice(0, perWebhook - (inFlight[webhook.id] ?? 0))
          .map((delivery) => ({ webhook, delivery })),
      );
      for (const { delivery } of claimed)
        Object.assign(delivery, { attempts: delivery.attempts + 1, nextAttemptAt: until });
      return throughJson(claimed);
    },

    async record(claimed, result) {
      const delivery = entries.get(claimed.webhookId)?.deliveries.get(claimed.id);
      if (delivery && delivery.nextAttemptAt === claimed.nextAttemptAt)
        Object.assign(delivery, { nextAttemptAt: undefined }, throughJson(result));
    },

    async list(webhookId, { status, runId, after, limit }) {
      const oldestFirst = [...(entries.get(webhookId)?.deliveries.values() ?? [])];
      const end = after === undefined ? Infinity : oldestFirst.findIndex(({ id }) => id === after);
      const found = oldestFirst.filter(
        (each, index) =>
          index < end && each.status === (status ?? each.status) && each.runId === (runId ?? each.runId),
      );
      return throughJson(found.reverse().slice(0, limit));
    },

    async resend(webhookId, id, now) {
      const delivery = entries.get(webhookId)?.deliveries.get(id);
      return (
        delivery &&
        throughJson(Object.assign(delivery, { status: "pending", failures: 0, nextAttemptAt: now }))
      );
    },
  };
}
