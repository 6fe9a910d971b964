import type { Host } from "#base";
import type { ScheduleDefinition } from "#contracts";
import type { Catalog, FeedSource, PublicSubjects, SpendingCaps } from "#runtime";

/** Each holds for one key on one gateway. */
export type Limits = {
  requestsPerSecond: number;
  /** Requests with `?wait=`, and event streams. */
  openWatches: number;
  uploadsAtOnce: number;
  messagesPerMinute?: number;
};

export const DEFAULT_LIMITS: Limits = { requestsPerSecond: 5000, openWatches: 10_000, uploadsAtOnce: 16 };

/** For requests without a valid key, by the client's address. */
export const KEYLESS_PER_SECOND = 100;

/** A token is in a stranger's hands, and needs little. */
export const TOKEN_LIMITS: Limits = {
  requestsPerSecond: 50,
  openWatches: 16,
  uploadsAtOnce: 0,
  messagesPerMinute: 60,
};

export type AcceptSettings = {
  defaultAgent: string | undefined;
  repositories: readonly string[];
  caps?: SpendingCaps;
};

/** `defaultAgent` and `repositories` are read anew for each input, so a getter can follow a config that changes. */
export type GatewaySettings = AcceptSettings & {
  /** Has every scope in the workspace `default`, and alone may manage agents and workspaces. */
  operatorKey: string;
  /** Absent when the config brings a loader of its own. */
  catalog?: Pick<Catalog, "publish" | "activate" | "retire" | "list" | "changes">;
  /** Created at the start, beside `default`. */
  workspaces?: readonly string[];
  /** By workspace, the age at which its finished runs are purged. */
  retentionDays?: ReadonlyMap<string, number>;
  /** The origins whose pages may call the gateway, or `*`. */
  cors?: readonly string[];
  limits?: Partial<Limits>;
  /** With it, inputs are taken from NATS too. */
  nats?: PublicSubjects;
  /** With it, requests are refused as soon as the store is found frozen. */
  isStoreSilent?: () => Promise<boolean>;
  /** With it and `nats`, events are published. */
  feed?: FeedSource;
  /** The config's. With it, those that only an earlier config had are removed. */
  schedules?: Record<string, ScheduleDefinition>;
  /** What webhooks may call. Without it, this gateway neither makes nor sends any. */
  webhookHosts?: Host[];
  /** It only answers requests, and leaves ticks and deliveries to the gateways of a running stack. */
  passive?: boolean;
};
