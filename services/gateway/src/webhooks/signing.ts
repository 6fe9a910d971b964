import { randomBytes } from "node:crypto";
import { Webhook as Signer } from "standardwebhooks";
import type { Webhook } from "#runtime";

export function newSecret(): string {
  return `whsec_${randomBytes(32).toString("base64")}`;
}

/** The headers of Standard Webhooks. After a rotation both secrets sign, so a receiver can change at leisure. */
export function signedHeaders({ secret, previous }: Webhook, id: string, body: Buffer, now: number) {
  const secrets = previous && now < previous.until ? [secret, previous.secret] : [secret];
  return {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now / 1000)),
    "webhook-signature": secrets.map((each) => new Signer(each).sign(id, new Date(now), body)).join(" "),
  };
}
