import { ulid } from "ulid";
import type {
  ActiveAgents,
  AgentChangeView,
  AgentDefinition,
  AgentRef,
  AgentView,
  Approval,
  ApprovalDecision,
  ApprovalPage,
  ArtifactRef,
  BrowserToken,
  CancelRequest,
  ConversationQuery,
  ConversationToken,
  ConversationTokenRequest,
  DeliveriesQuery,
  DeliveryPage,
  DeliveryView,
  Erased,
  Forked,
  ForkRequest,
  KeyRequest,
  KeyView,
  MemoriesQuery,
  MemoryPage,
  Message,
  MessageRequest,
  NewKey,
  Preflight,
  PublicationView,
  Resolution,
  RotationRequest,
  RunEvent,
  RunInput,
  RunPage,
  RunsQuery,
  RunView,
  ScheduleDefinition,
  SchedulePage,
  SchedulesQuery,
  ScheduleView,
  SignalRequest,
  Submitted,
  TokenRequest,
  UsagePage,
  UsageQuery,
  UsageRow,
  WakeRequest,
  WebhookRequest,
  WebhookView,
  WebhookWithSecret,
  Whoami,
  WorkspaceView,
} from "#contracts";
import { cancelConversation, transcript } from "./conversations.ts";
import { download, reading } from "./reading.ts";
import { type Call, type Connection, path, Transport } from "./transport.ts";

export type ClientOptions = Connection & {
  /** A key from `surety keys create`, or the operator's. */
  apiKey: string;
};
export type Client = ReturnType<typeof createClient>;

/** Every method rejects with a SuretyError, whose message is one line for a person. */
export function createClient(options: ClientOptions) {
  const transport = new Transport(options, options.apiKey);
  const get = <Reply>(path: string, query?: Call["query"]) => transport.json<Reply>({ path, query });
  const post = <Reply>(path: string, json: unknown) => transport.json<Reply>({ method: "POST", path, json });
  const postOnce = <Reply>(path: string, json: unknown) =>
    transport.json<Reply>({ method: "POST", path, json, once: true });
  const tell = (call: Call) => transport.read(call, async () => {});
  const remove = (path: string, query?: Call["query"]) => tell({ method: "DELETE", path, query, once: true });

  return {
    ...reading<RunView, RunEvent>(transport),

    /** Starts a run. An input without a `runId` gets one here, so that sending it again starts no second run. */
    submit: (input: RunInput) => post<Submitted>("runs", { ...input, runId: input.runId ?? ulid() }),

    /** Throws what `submit` would, and starts nothing. */
    preflight: (input: RunInput) => post<Preflight>("preflight", input),

    /** Finds runs, newest first unless `oldestFirst` is set. */
    list({ label = {}, ...query }: RunsQuery = {}) {
      const labels = Object.entries(label).map(([name, value]) => [`label.${name}`, value]);
      return get<RunPage>("runs", { ...query, ...Object.fromEntries(labels) });
    },

    /** Stops the run and its children. */
    cancel: (runId: string, request: CancelRequest = {}) =>
      post<RunView>(path`runs/${runId}/cancel`, request),

    /** Answers the run's question, or steers its next step. With either id it is safe to send again. */
    message: (runId: string, message: Message, { callId, messageId }: Omit<MessageRequest, "message"> = {}) =>
      ((callId ?? messageId) ? post : postOnce)<RunView>(path`runs/${runId}/messages`, {
        message,
        callId,
        messageId,
      }),

    /** Sends a signal, which the run keeps until it waits for it. It is safe to send again with the same `id`. */
    signal: (runId: string, signal: Omit<SignalRequest, "id"> & { id?: string }) =>
      post<RunView>(path`runs/${runId}/signals`, { ...signal, id: signal.id ?? ulid() }),

    /** Ends the run's sleep, or its wait for `startAt`, now. With `callIds` it is safe to send again. */
    wake: (runId: string, request: WakeRequest = {}) =>
      (request.callIds ? post : postOnce)<RunView>(path`runs/${runId}/wake`, request),

    /** The open approvals of a run and its children, or of the whole workspace. */
    async approvals(runId?: string): Promise<Approval[]> {
      const pages = [await get<ApprovalPage>("approvals", { runId })];
      for (let after = pages[0]?.next; after; after = pages.at(-1)?.next) {
        pages.push(await get("approvals", { runId, after }));
      }
      return pages.flatMap((page) => page.approvals);
    },

    /** Approves or denies a call. The first decision stands. */
    decide: (approvalId: string, decision: ApprovalDecision) =>
      post<RunView>(path`approvals/${approvalId}`, decision),

    /** Records what a person found out about an unknown effect. */
    resolve: (runId: string, callId: string, resolution: Resolution) =>
      post<RunView>(path`runs/${runId}/effects/${callId}`, resolution),

    /** Branches a new run from this one, which stays as it is. With a `runId` it is safe to send again. */
    fork: (runId: string, request: ForkRequest) =>
      (request.runId ? post : postOnce)<Forked>(path`runs/${runId}/fork`, request),

    /** The body of the run's nth model request, from 1, exactly as it was sent. */
    request: (runId: string, n: number) =>
      transport.read({ path: path`runs/${runId}/requests/${String(n)}` }, (response) => response.text()),

    /** The key's workspace, user and scopes. */
    whoami: () => get<Whoami>("whoami"),

    /** Every group, in the order of their names. */
    async usage(query: Omit<UsageQuery, "after"> = {}): Promise<UsageRow[]> {
      const pages = [await get<UsagePage>("usage", query)];
      for (let after = pages[0]?.next; after; after = pages.at(-1)?.next) {
        pages.push(await get("usage", { ...query, after }));
      }
      return pages.flatMap((page) => page.usage);
    },

    users: {
      /** Cancels the user's runs, and deletes all that is stored of the user. It is safe to repeat. */
      erase: (userId: string) => transport.json<Erased>({ method: "DELETE", path: path`users/${userId}` }),
    },

    artifacts: {
      /** Stores a file. Put the reply into a run's `attachments` within a day. */
      upload: (
        content: string | Uint8Array | Blob,
        { mediaType, name }: { mediaType: string; name?: string },
      ) =>
        transport.json<ArtifactRef>({
          method: "POST",
          path: "artifacts",
          query: { name },
          headers: { "content-type": mediaType },
          body: content as RequestInit["body"],
        }),
      /** An attachment, a deliverable or a piece of evidence. */
      download: (sha256: string) => download(transport, sha256),
    },

    memories: {
      /** What agents remember. */
      list: (query?: MemoriesQuery) => get<MemoryPage>("memories", query),
      /** Forgets one memory. */
      delete: (id: string) => remove(path`memories/${id}`),
    },

    tokens: {
      /** For `createViewer`, in a page that must not hold a key. */
      create: (runId: string, request: TokenRequest = {}) =>
        post<BrowserToken>(path`runs/${runId}/tokens`, request),
    },

    conversations: {
      /** For a page that chats as this user, and must not hold a key. */
      createToken: (id: string, request: ConversationTokenRequest) =>
        post<ConversationToken>(path`conversations/${id}/tokens`, request),
      /** A user's transcript, oldest first. */
      messages: (id: string, query?: ConversationQuery) => transcript(transport, id, query),
      /** Stops a user's unfinished turns. */
      cancel: (id: string, query?: ConversationQuery) => cancelConversation(transport, id, query),
    },

    schedules: {
      /** Creates or replaces it. The reply has its next three ticks. */
      put: (id: string, schedule: ScheduleDefinition) =>
        transport.json<ScheduleView>({ method: "PUT", path: path`schedules/${id}`, json: schedule }),
      /** With its last tick and its next three. */
      get: (id: string) => get<ScheduleView>(path`schedules/${id}`),
      /** The workspace's schedules. */
      list: (query?: SchedulesQuery) => get<SchedulePage>("schedules", query),
      /** Its ticks start no run until it is resumed. */
      pause: (id: string) => tell({ method: "POST", path: path`schedules/${id}/pause` }),
      /** Goes on from the next tick. */
      resume: (id: string) => tell({ method: "POST", path: path`schedules/${id}/resume` }),
      /** Runs that it has started go on. */
      delete: (id: string) => remove(path`schedules/${id}`),
    },

    webhooks: {
      /** The reply has its secret, which is shown only this once. */
      create: (request: WebhookRequest) => postOnce<WebhookWithSecret>("webhooks", request),
      /** Without its secret. */
      get: (id: string) => get<WebhookView>(path`webhooks/${id}`),
      /** The workspace's webhooks. */
      list: async () => (await get<{ webhooks: WebhookView[] }>("webhooks")).webhooks,
      /** Gives it a new secret. */
      rotate: (id: string, request: RotationRequest = {}) =>
        postOnce<WebhookWithSecret>(path`webhooks/${id}/rotate`, request),
      /** Newest first. */
      deliveries: (id: string, query?: DeliveriesQuery) =>
        get<DeliveryPage>(path`webhooks/${id}/deliveries`, query),
      /** Sends a delivery again, whatever its status. */
      resend: (id: string, deliveryId: string) =>
        post<DeliveryView>(path`webhooks/${id}/deliveries/${deliveryId}/resend`, {}),
      /** Deletes its deliveries too. */
      delete: (id: string) => remove(path`webhooks/${id}`),
    },

    keys: {
      /** The workspace's keys, without their secrets. */
      list: async (workspaceId?: string) => (await get<{ keys: KeyView[] }>("keys", { workspaceId })).keys,
      /** The reply has the key itself, which is shown only this once. */
      create: (request: KeyRequest) => postOnce<NewKey>("keys", request),
      /** Ends the tokens that it made too. */
      revoke: (id: string, workspaceId?: string) => remove(path`keys/${id}`, { workspaceId }),
    },

    workspaces: {
      /** For the operator. */
      list: async () => (await get<{ workspaces: WorkspaceView[] }>("workspaces")).workspaces,
      /** For the operator. */
      create: (id: string) => post<{ id: string }>("workspaces", { id }),
    },

    agents: {
      /** What a run can be given to. Any key may ask. */
      active: async () => (await get<ActiveAgents>("active-agents")).agents,
      /** Every version, oldest first. */
      list: async (agentId?: string) => (await get<{ agents: AgentView[] }>("agents", { agentId })).agents,
      /** All of them or none. */
      publish: async (agents: AgentDefinition[], { activate }: { activate?: boolean } = {}) =>
        (await post<{ agents: PublicationView[] }>("agents", { agents, activate })).agents,
      /** New runs get this version. An older one rolls back. */
      activate: ({ id, version }: AgentRef) =>
        tell({ method: "POST", path: path`agents/${id}/activate`, json: { version } }),
      /** It is refused while unfinished runs use the version. */
      retire: ({ id, version }: AgentRef) =>
        tell({ method: "POST", path: path`agents/${id}/retire`, json: { version } }),
      /** Who published, activated and retired what. */
      changes: async (id: string) =>
        (await get<{ changes: AgentChangeView[] }>(path`agents/${id}/changes`)).changes,
    },
  };
}
