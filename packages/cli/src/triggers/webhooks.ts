import { parseUserData } from "#base";
import { type DeliveriesQuery, WebhookRequest, type WebhookWithSecret } from "#contracts";
import { withClient } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";
import { note, print, printJson, printTable } from "../terminal.ts";
import { timeOf } from "../words.ts";

export async function list(flags: ClientFlags): Promise<void> {
  const webhooks = await withClient(flags, (client) => client.webhooks.list());
  if (flags.json) return printJson({ webhooks });
  if (webhooks.length === 0) return note("There are no webhooks.");
  printTable(
    ["WEBHOOK", "URL", "EVENTS"],
    webhooks.map(({ id, url, events }) => [id, url, events.join(",")]),
  );
}

export async function create(url: string, flags: ClientFlags & { events: string }): Promise<void> {
  const events = flags.events.split(/[\s,]+/).filter(Boolean);
  const request = parseUserData(WebhookRequest, { url, events }, "webhook");
  printSecret(await withClient(flags, (client) => client.webhooks.create(request)), flags);
}

export async function rotate(id: string, flags: ClientFlags & { overlap?: number }): Promise<void> {
  const overlapSeconds = flags.overlap === undefined ? undefined : flags.overlap / 1000;
  printSecret(await withClient(flags, (client) => client.webhooks.rotate(id, { overlapSeconds })), flags);
}

/** The secret alone goes to standard output, so that a script can capture it. */
function printSecret(webhook: WebhookWithSecret, flags: ClientFlags): void {
  if (flags.json) return printJson(webhook);
  note(`Webhook ${webhook.id} signs with this secret, which is shown only this once:`);
  print(webhook.secret);
}

export async function deliveries(
  id: string,
  flags: ClientFlags & DeliveriesQuery & { run?: string },
): Promise<void> {
  const { status, run: runId, after, limit } = flags;
  const page = await withClient(flags, (client) =>
    client.webhooks.deliveries(id, { status, runId, after, limit }),
  );
  if (flags.json) return printJson(page);
  if (page.deliveries.length === 0) return note("There are no such deliveries.");
  printTable(
    ["DELIVERY", "EVENT", "RUN", "STATUS", "ATTEMPTS", "NEXT", "LAST ANSWER"],
    page.deliveries.map(({ id, event, runId, status, attempts, nextAttemptAt, lastAttempt }) => [
      id,
      event,
      runId,
      status,
      String(attempts),
      nextAttemptAt === undefined ? "-" : timeOf(nextAttemptAt),
      String(lastAttempt?.statusCode ?? lastAttempt?.error ?? "-"),
    ]),
  );
  if (page.next) note(`For more, add --after ${page.next}`);
}

export async function resend(id: string, deliveryId: string, flags: ClientFlags): Promise<void> {
  const delivery = await withClient(flags, (client) => client.webhooks.resend(id, deliveryId));
  if (flags.json) printJson(delivery);
  else print(`Delivery ${deliveryId} is due again.`);
}

export async function remove(id: string, flags: ClientFlags): Promise<void> {
  await withClient(flags, (client) => client.webhooks.delete(id));
  if (flags.json) printJson({ id });
  else print(`Deleted webhook ${id}.`);
}
