import type { StoredEvent } from "#contracts";
import type { Subscription } from "./bus.ts";
import type { Leftover } from "./feed.ts";

/** What another program published. `workspaceId` is the subject's last token, and nothing is checked yet. */
export type InputMessage = {
  workspaceId: string;
  body: Uint8Array;
  deliveries: number;
  traceparent?: string;
};

export type FeedMessage = { event: Omit<StoredEvent, "data">; cloudEvent: Uint8Array };

/** The subjects that other programs use. Unlike the bus it loses nothing, so its methods can fail. */
export interface PublicSubjects {
  /** An input is delivered again, to any gateway, until `handle` resolves for it. */
  takeInputs(slots: number, handle: (input: InputMessage) => Promise<void>): Subscription;
  /** The same for signals. */
  takeSignals(slots: number, handle: (signal: InputMessage) => Promise<void>): Subscription;
  /** Resolves once it is stored. */
  publishRejection(workspaceId: string, json: string): Promise<void>;
  /** Resolves once all are stored, each run's in its order. */
  publishEvents(runs: FeedMessage[][]): Promise<void>;
  /** Deletes their events from the feed, and their messages from the mailboxes. */
  eraseRuns(runs: Leftover[]): Promise<void>;
  eraseRejections(workspaceId: string, matches: (json: string) => boolean): Promise<void>;
}
