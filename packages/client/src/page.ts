import { ulid } from "ulid";
import type { ApprovalDecision, Submitted, UserEvent, UserView } from "#contracts";
import { cancelConversation, transcript } from "./conversations.ts";
import { download, reading } from "./reading.ts";
import { type Connection, path, Transport } from "./transport.ts";

/* Clients for a page, which holds a token and no key. */

type TokenOptions = Connection & { token: string };

function viewing(transport: Transport) {
  return {
    ...reading<UserView, UserEvent>(transport),
    /** A deliverable. */
    download: (sha256: string) => download(transport, sha256),
  };
}

export type Viewer = ReturnType<typeof createViewer>;

/** Reads one run's user-facing output with a browser token. */
export function createViewer(options: TokenOptions) {
  return viewing(new Transport(options, options.token));
}

export type ConversationClient = ReturnType<typeof createConversationClient>;

/** Acts as one user in one conversation, with a conversation token. It reads each turn as a viewer does. */
export function createConversationClient(options: TokenOptions & { conversationId: string }) {
  const transport = new Transport(options, options.token);
  const post = <Reply>(path: string, json: unknown) => transport.json<Reply>({ method: "POST", path, json });
  return {
    ...viewing(transport),
    /** The transcript, oldest first. */
    messages: () => transcript(transport, options.conversationId),
    /** Answers the open question, or else starts a turn or joins the one at work. */
    send: (text: string, { messageId = ulid() }: { messageId?: string } = {}) =>
      post<Submitted>("runs", { request: text, messageId }),
    /** Approves or denies a call that is the user's to decide. */
    decide: (approvalId: string, decision: ApprovalDecision) =>
      post<UserView>(path`approvals/${approvalId}`, decision),
    /** Stops the user's unfinished turns. */
    cancel: () => cancelConversation(transport, options.conversationId),
  };
}
