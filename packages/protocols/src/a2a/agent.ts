import { setTimeout as sleep } from "node:timers/promises";
import {
  type AgentCard,
  type CancelTaskRequest,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type Message,
  Role,
  type SendMessageRequest,
  type StreamResponse,
  type SubscribeToTaskRequest,
  type Task,
  TaskState,
} from "@a2a-js/sdk";
import {
  ContentTypeNotSupportedError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import { treeOf } from "#audit";
import { canonicalJson, SuretyError } from "#base";
import { Id, MAX_PAGE, type MessageBlock, type RunEvent } from "#contracts";
import { eventsOf, fold } from "#state";
import { type Peer, runIdFor } from "../peer.ts";
import { askIn, blockOf, hasChildren, hasEnded, stateOf, taskOf } from "./task.ts";

const PAGE = { usual: 50, most: 100 };
/** A child's question is in its own log, so its parent's events don't tell of it. */
const CHILDREN_POLL_MS = 1000;

export type Site = { agentId: string; card: AgentCard; origin: string; signal: AbortSignal };

/** One agent, for one request. A task is a run, and a context is a conversation. */
export class AgentHandler implements A2ARequestHandler {
  readonly #peer: Peer;
  readonly #site: Site;

  constructor(peer: Peer, site: Site) {
    this.#peer = peer;
    this.#site = site;
  }

  async getAgentCard(): Promise<AgentCard> {
    return this.#site.card;
  }

  async sendMessage({ message, configuration }: SendMessageRequest): Promise<Task> {
    const runId = await this.#receive(message, configuration);
    let last: Task | undefined;
    for await (last of this.#versions(runId))
      if (configuration?.returnImmediately || awaitsPerson(last)) break;
    return withHistory(last as Task, configuration?.historyLength);
  }

  async *sendMessageStream({
    message,
    configuration,
  }: SendMessageRequest): AsyncGenerator<StreamResponse, void> {
    for await (const response of updatesOf(this.#versions(await this.#receive(message, configuration)))) {
      yield response;
      const { payload } = response;
      const status =
        payload?.$case === "task" || payload?.$case === "statusUpdate" ? payload.value.status : undefined;
      if (status?.state === TaskState.TASK_STATE_INPUT_REQUIRED) return;
    }
  }

  async *resubscribe({ id }: SubscribeToTaskRequest): AsyncGenerator<StreamResponse, void> {
    if (fold(await this.#events(id)).result)
      throw new UnsupportedOperationError("The task has ended. Use GetTask.");
    yield* updatesOf(this.#versions(id));
  }

  async getTask({ id, historyLength }: GetTaskRequest): Promise<Task> {
    return withHistory(await this.#task(await this.#events(id)), historyLength);
  }

  async cancelTask({ id }: CancelTaskRequest): Promise<Task> {
    if (fold(await this.#events(id)).result) throw new TaskNotCancelableError("The task has ended.");
    await this.#peer.client.cancel(id, { reason: "its A2A task was cancelled" });
    let last: Task | undefined;
    for await (last of this.#versions(id));
    return last as Task;
  }

  /** Of the agent's newest runs, as many as one page of the API holds. */
  async listTasks(request: ListTasksRequest): Promise<ListTasksResponse> {
    const {
      contextId,
      status,
      pageSize = PAGE.usual,
      pageToken,
      historyLength,
      statusTimestampAfter,
    } = request;
    const [start, since] = [Number(pageToken), statusTimestampAfter ? Date.parse(statusTimestampAfter) : 0];
    if (!(pageSize >= 1 && pageSize <= PAGE.most))
      throw new RequestMalformedError(`pageSize must be from 1 to ${PAGE.most}.`);
    if (!(Number.isInteger(start) && start >= 0 && since >= 0) || status === TaskState.UNRECOGNIZED)
      throw new RequestMalformedError("pageToken, status or statusTimestampAfter is not valid.");
    const { runs } = await this.#peer.client.list({
      agentId: this.#site.agentId,
      conversationId: contextId || undefined,
      limit: MAX_PAGE,
    });
    const found = [];
    for (const run of runs.filter(({ parentRunId, updatedAt }) => !parentRunId && updatedAt >= since)) {
      const state: TaskState | undefined =
        status && run.status === "waiting"
          ? (await this.#task(await this.#events(run.runId))).status?.state
          : stateOf(run);
      if (!status || state === status) found.push(run);
    }
    const page = found.sort((a, b) => b.updatedAt - a.updatedAt).slice(start, start + pageSize);
    const tasks: Task[] = [];
    for (const { runId: id } of page) tasks.push(await this.getTask({ tenant: "", id, historyLength }));
    const nextPageToken = start + pageSize < found.length ? String(start + pageSize) : "";
    return { tasks, nextPageToken, pageSize, totalSize: found.length };
  }

  getAuthenticatedExtendedAgentCard = () =>
    Promise.reject(new UnsupportedOperationError("There is only the one card."));
  createTaskPushNotificationConfig = noPush;
  getTaskPushNotificationConfig = noPush;
  listTaskPushNotificationConfigs = noPush;
  deleteTaskPushNotificationConfig = noPush;

  /** Starts a run, or gives the message to the one that it names. */
  async #receive(
    message: Message | undefined,
    configuration: SendMessageRequest["configuration"],
  ): Promise<string> {
    if (!message?.messageId || message.parts.length === 0 || message.role !== Role.ROLE_USER)
      throw new RequestMalformedError(
        "A message needs a messageId, the role ROLE_USER and at least one part.",
      );
    if (configuration?.taskPushNotificationConfig) return noPush();
    const { client } = this.#peer;
    const { agentId } = this.#site;
    const { messageId, taskId, contextId } = message;
    const blocks: MessageBlock[] = [];
    for (const part of message.parts) {
      const block = await blockOf(client, part);
      if (!block)
        throw new ContentTypeNotSupportedError(
          "A part must have text, data or raw bytes. No URL is fetched.",
        );
      blocks.push(block);
    }
    // Some clients use an id again for other words, which are then another message.
    const ownId = runIdFor("a2a", this.#peer, agentId, contextId, messageId, blocks);
    if (!taskId) {
      await client
        .submit({ runId: ownId, agentId, messageId, request: blocks, conversationId: contextId || ownId })
        .catch(asMalformed);
      return ownId;
    }

    const events = await this.#events(taskId);
    const run = fold(events);
    if (contextId && contextId !== (run.input.conversationId ?? taskId))
      throw new RequestMalformedError("The task is of another context.");
    // An answer to a child's question is in the child's log.
    const tree =
      run.counts.children > 0
        ? await treeOf({ events: (id) => client.events(id).catch(unlessUnknown) }, taskId)
        : [events];
    const messages = eventsOf(tree.flat(), "message.received");
    const received = (id: string) => messages.find(({ data }) => data.messageId === id);
    const namesake = received(messageId)?.data.message;
    const id = namesake && canonicalJson(namesake) !== canonicalJson(blocks) ? ownId : messageId;
    if (received(id)) return taskId;
    if (run.result)
      throw new UnsupportedOperationError("The task has ended. Send the message with only its contextId.");
    const ask = await askIn(client, run);
    const { runId, callId } = ask?.kind === "question" ? ask : { runId: taskId, callId: undefined };
    await client.message(runId, blocks, { messageId: id, callId }).catch(asMalformed);
    return taskId;
  }

  async #events(id: string): Promise<RunEvent[]> {
    if (!id) throw new RequestMalformedError("Give the task's id.");
    const events = Id.safeParse(id).success ? await this.#peer.client.events(id).catch(unlessUnknown) : [];
    const [first] = events;
    if (first?.type === "run.accepted" && first.data.agent.id === this.#site.agentId) return events;
    throw new TaskNotFoundError();
  }

  #task(events: RunEvent[]): Promise<Task> {
    return taskOf(this.#peer.client, events, this.#site.origin);
  }

  /** The task now, and whenever its status has changed. It stops early if the caller leaves or the server stops. */
  async *#versions(runId: string): AsyncGenerator<Task, void> {
    const events = await this.#events(runId);
    const done = new AbortController();
    const signal = AbortSignal.any([done.signal, this.#site.signal, this.#peer.stopping]);
    const later = this.#peer.client.follow(runId, { after: events.length, signal });
    let [run, shown] = [fold(events), ""];
    let next: ReturnType<typeof later.next> | undefined;
    try {
      for (;;) {
        const task = await this.#task(events);
        if (shown !== (shown = JSON.stringify([task.status?.state, task.status?.message]))) yield task;
        if (hasEnded(task)) return;
        for (let isNews = false; !isNews; ) {
          next ??= later.next();
          const heard = await Promise.race([next, ...(hasChildren(run) ? [sleep(CHILDREN_POLL_MS)] : [])]);
          if (heard?.done) return;
          if (heard) next = undefined;
          if (heard && "seq" in heard.value) {
            events.push(heard.value);
            run = fold([heard.value], run);
          }
          isNews = !heard || NEWS.test(heard.value.type);
        }
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      next?.catch(() => {});
      done.abort();
    }
  }
}

/** The events that can change a task's status. */
const NEWS = /^(run|task|approval|input|message|child)\./;

const awaitsPerson = ({ status }: Task) =>
  status?.state === TaskState.TASK_STATE_INPUT_REQUIRED ||
  status?.state === TaskState.TASK_STATE_AUTH_REQUIRED;

/** The first version whole, and then what changes. */
async function* updatesOf(versions: AsyncIterable<Task>): AsyncGenerator<StreamResponse, void> {
  let isFirst = true;
  for await (const task of versions) {
    const about = { taskId: task.id, contextId: task.contextId, metadata: task.metadata };
    if (isFirst) yield { payload: { $case: "task", value: task } };
    else {
      for (const artifact of task.artifacts)
        yield {
          payload: { $case: "artifactUpdate", value: { ...about, artifact, append: false, lastChunk: true } },
        };
      yield { payload: { $case: "statusUpdate", value: { ...about, status: task.status } } };
    }
    isFirst = false;
  }
}

function withHistory(task: Task, length: number | undefined): Task {
  if (length === undefined) return task;
  if (length < 0) throw new RequestMalformedError("historyLength must not be negative.");
  return { ...task, history: length === 0 ? [] : task.history.slice(-length) };
}

function noPush(): Promise<never> {
  return Promise.reject(new PushNotificationNotSupportedError("Use Surety's webhooks, or a stream."));
}

function unlessUnknown(error: unknown): [] {
  if (error instanceof SuretyError && error.code === "unknown_run") return [];
  throw error;
}

function asMalformed(error: unknown): never {
  const isCallers =
    error instanceof SuretyError && ["invalid_input", "run_conflict", "too_large"].includes(error.code);
  throw isCallers ? new RequestMalformedError(error.message) : error;
}
