import { ErrorCode, type NatsConnection, NatsError } from "nats";
import { messageOf, SuretyError } from "#base";
import type { NatsOptions } from "./connection.ts";
import { roomFor } from "./streams.ts";

/** JetStream's `err_code`s. */
const NO_MEMORY = 10028;
const NOT_FOR_ACCOUNT = 10039;
const NO_STORAGE = 10047;
const REPLICAS_NEED_CLUSTER = 10074;

const isUnanswered = (error: unknown) => error instanceof NatsError && error.code === ErrorCode.NoResponders;

/** The error for a failure of JetStream's API that waiting won't mend. Undefined for any other. */
export function refusalOf(error: unknown, { info }: NatsConnection, { domain, replicas }: NatsOptions) {
  const refusal = (message: string) => new SuretyError("nats_refused", message, { cause: error });
  switch (error instanceof NatsError && error.api_error?.err_code) {
    case REPLICAS_NEED_CLUSTER:
      return refusal(`NATS is one server, so it can't hold ${replicas} replicas. Ask for 1.`);
    case NO_STORAGE:
      return refusal(
        `NATS has too little storage for Surety's streams, which reserve ${roomFor("file")}. Free its disk and restart it, or raise its max_file_store or the account's limit.`,
      );
    case NO_MEMORY:
      return refusal(
        `NATS has too little memory for Surety's mailboxes, which reserve ${roomFor("memory")}. Raise its max_memory_store or the account's limit.`,
      );
    case NOT_FOR_ACCOUNT:
      if (info?.jetstream || domain)
        return refusal("This NATS account has no JetStream. Enable it for the account.");
      break;
    default:
      // With a domain, the way to the hub may only be down for now.
      if (!isUnanswered(error) || info?.jetstream || domain) return undefined;
  }
  return refusal(
    "This NATS server has no JetStream. Start it with --jetstream, or on a leaf node name the hub's domain in SURETY_NATS_DOMAIN.",
  );
}

/** For a failure that may pass. The client's own words for it are "503" and "TIMEOUT". */
export function describeOutage(error: unknown, { domain }: NatsOptions): string {
  if (error instanceof NatsError && error.api_error) return error.api_error.description;
  const advice = domain
    ? `Check that the domain is named "${domain}", and that the leaf node reaches it`
    : "If its disk has been full, free that and restart NATS";
  return `JetStream gives no answer (${messageOf(error)}). ${advice}`;
}
