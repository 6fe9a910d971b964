import { allowedUrl, SuretyError } from "#base";
import {
  DeliveriesQuery,
  DeliveryPage,
  DeliveryView,
  RotationRequest,
  WebhookList,
  WebhookRequest,
  WebhookView,
  WebhookWithSecret,
} from "#contracts";
import { requireFormat, type WebhookKey } from "#runtime";
import { authorize, type Caller } from "../callers/callers.ts";
import { DEFAULT_PAGE, pageOf, route } from "../http/route.ts";
import { newSecret } from "../webhooks/signing.ts";

/** Each one adds a row to the commits that it hears of. */
const MAX_WEBHOOKS = 20;
const DEFAULT_OVERLAP_SECONDS = 24 * 3600;

export const webhookRoutes = [
  route({
    name: "listWebhooks",
    summary: "List webhooks",
    method: "get",
    path: "/v1/webhooks",
    access: ["admin"],
    replies: { 200: { description: "All of them, without their secrets.", json: WebhookList } },
    async handle({ http, runtime, caller }) {
      const webhooks = await runtime.store.webhooks.list(caller.workspaceId);
      return http.json({ webhooks: webhooks.map((webhook) => WebhookView.parse(webhook)) });
    },
  }),

  route({
    name: "createWebhook",
    summary: "Create a webhook. It is sent what runs hold, so the key needs the scope read too",
    method: "post",
    path: "/v1/webhooks",
    access: ["admin"],
    body: WebhookRequest,
    replies: { 201: { description: "The webhook, with its secret.", json: WebhookWithSecret } },
    async handle({ http, runtime: { store, clock, newId }, settings, caller, body }) {
      authorize(caller, { access: ["read"] }, undefined);
      await requireFormat(store, 2, "A webhook");
      if (!settings.webhookHosts) {
        throw new SuretyError(
          "refused",
          "No host may be called. List yours in the config's webhooks.allowHosts.",
        );
      }
      const url = allowedUrl(settings.webhookHosts, body.url).href;
      const { workspaceId } = caller;
      if ((await store.webhooks.list(workspaceId)).length >= MAX_WEBHOOKS)
        throw new SuretyError("refused", `A workspace may have ${MAX_WEBHOOKS} webhooks. Delete one.`);
      const events = [...new Set(body.events)];
      const webhook = { id: newId(), url, events, createdAt: clock.now(), secret: newSecret() };
      await store.webhooks.create({ ...webhook, workspaceId });
      return http.json(webhook, 201);
    },
  }),

  route({
    name: "getWebhook",
    summary: "Read a webhook",
    method: "get",
    path: "/v1/webhooks/{webhookId}",
    access: ["admin"],
    replies: { 200: { description: "The webhook, without its secret.", json: WebhookView } },
    handle: async ({ http, runtime, caller, params }) =>
      http.json(WebhookView.parse(found(await runtime.store.webhooks.find(webhookOf(caller, params))))),
  }),

  route({
    name: "deleteWebhook",
    summary: "Delete a webhook and its deliveries",
    method: "delete",
    path: "/v1/webhooks/{webhookId}",
    access: ["admin"],
    replies: { 204: { description: "No attempt begins from now on." } },
    async handle({ http, runtime, caller, params }) {
      found(await runtime.store.webhooks.delete(webhookOf(caller, params)));
      return http.body(null, 204);
    },
  }),

  route({
    name: "rotateWebhookSecret",
    summary: "Give a webhook a new secret. The last one signs too, for a while",
    method: "post",
    path: "/v1/webhooks/{webhookId}/rotate",
    access: ["admin"],
    body: RotationRequest,
    replies: { 200: { description: "The webhook, with its new secret.", json: WebhookWithSecret } },
    async handle({ http, runtime, caller, params, body: { overlapSeconds = DEFAULT_OVERLAP_SECONDS } }) {
      const until = runtime.clock.now() + overlapSeconds * 1000;
      const rotated = await runtime.store.webhooks.rotate(webhookOf(caller, params), newSecret(), until);
      return http.json(WebhookWithSecret.parse(found(rotated)));
    },
  }),

  route({
    name: "listDeliveries",
    summary: "List a webhook's deliveries, newest first",
    method: "get",
    path: "/v1/webhooks/{webhookId}/deliveries",
    access: ["admin"],
    query: DeliveriesQuery,
    replies: { 200: { description: "A page of deliveries.", json: DeliveryPage } },
    async handle({ http, runtime: { store }, caller, params, query }) {
      const { id } = found(await store.webhooks.find(webhookOf(caller, params)));
      const { items, last } = await pageOf(query.limit ?? DEFAULT_PAGE, (limit) =>
        store.deliveries.list(id, { ...query, limit }),
      );
      return http.json({ deliveries: items.map((delivery) => DeliveryView.parse(delivery)), next: last?.id });
    },
  }),

  route({
    name: "resendDelivery",
    summary: "Send a delivery again, whatever its status",
    method: "post",
    path: "/v1/webhooks/{webhookId}/deliveries/{deliveryId}/resend",
    access: ["admin"],
    replies: { 202: { description: "It is due now.", json: DeliveryView } },
    async handle({ http, runtime: { store, clock }, caller, params }) {
      const { id } = found(await store.webhooks.find(webhookOf(caller, params)));
      const delivery = await store.deliveries.resend(id, params.deliveryId, clock.now());
      return http.json(DeliveryView.parse(found(delivery, "delivery")), 202);
    },
  }),
];

function webhookOf({ workspaceId }: Caller, { webhookId }: { webhookId: string }): WebhookKey {
  return { workspaceId, id: webhookId };
}

function found<Value>(value: Value | undefined, what = "webhook"): Value {
  if (value) return value;
  throw new SuretyError("not_found", `There is no such ${what} in this workspace. Check the id.`);
}
