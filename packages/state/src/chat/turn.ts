import {
  type AgentDefinition,
  type ArtifactRef,
  type MessageBlock,
  type ModelDelta,
  ROOT_TASK,
  type RunEvent,
  type RunResult,
} from "#contracts";
import { reduce } from "../reduce/index.ts";
import type { RunState } from "../run.ts";
import { sleepOf, statusOf, waitsOf } from "../view.ts";
import { Answer } from "./answer.ts";
import { callAfter } from "./calls.ts";
import { type Ask, type ChatMessage, type ChatPart, isAsk, isOpenCall, type WithdrawnPart } from "./parts.ts";

export type ChatAgent = Pick<AgentDefinition, "output" | "showToolDetails">;

const SHORT_SLEEP_MS = 60_000;

type Said = { messageId?: string; blocks: MessageBlock[]; attachments?: ArtifactRef[] };
type Exchange = { said: ChatMessage; replyId: string; reply: Map<string, ChatPart> };

/**
 * A run as its user sees it: each thing that the user said, and the reply to it. It is made from the run's
 * events alone, so every reader gets the same ids. Its children's events and the model's deltas add to it.
 */
export class ChatTurn {
  readonly runId: string;
  readonly #agent: ChatAgent;
  readonly #runs = new Map<string, RunState>();
  readonly #exchanges: Exchange[] = [];
  #reply = new Map<string, ChatPart>();
  /** The model's latest reply while its fate is open, and the request that is still writing it. */
  #answer: Answer | undefined;
  #writing: number | undefined;

  constructor(runId: string, agent: ChatAgent = {}) {
    this.runId = runId;
    this.#agent = agent;
  }

  get result(): RunResult | undefined {
    return this.#runs.get(this.runId)?.result;
  }

  /** The user's and the assistant's in turn. A reply may be empty. */
  get messages(): ChatMessage[] {
    return this.#exchanges.flatMap(({ said, replyId, reply }) => [
      said,
      { id: replyId, role: "assistant", parts: [...reply.values()] },
    ]);
  }

  /** The open questions and approvals, its children's too. */
  get asks(): Ask[] {
    return [...this.#reply.values()].filter(isAsk);
  }

  /** Nothing more will happen until the user answers or approves. */
  get awaitsUser(): boolean {
    const { asks } = this;
    const areUsers = asks.every((ask) => ask.type === "question" || ask.approval?.approver === "user");
    return asks.length > 0 && areUsers && this.#standsStill(this.runId);
  }

  /** It has gone to sleep for longer than a user would watch, and has made way for the next turn. */
  get isAway(): boolean {
    const run = this.#runs.get(this.runId);
    const sleep = run?.suspended && sleepOf(run);
    return sleep !== undefined && (sleep.until ?? Infinity) > (run?.lastEventAt ?? 0) + SHORT_SLEEP_MS;
  }

  /** The children that are at work for the turn's run, or for a run below it. */
  childrenOf(runId: string): string[] {
    return (this.#runs.get(runId)?.calls ?? []).flatMap(({ child }) => child?.runId ?? []);
  }

  /** The last event of that run that was added. */
  seqOf(runId: string): number {
    return this.#runs.get(runId)?.seq ?? 0;
  }

  /** Takes each run's events in order. */
  add(event: RunEvent): this {
    const isOwn = event.runId === this.runId;
    const { showToolDetails: shown = false } = this.#agent;
    const showsDetailsOf = (tool: string) => (Array.isArray(shown) ? shown.includes(tool) : shown);
    this.#runs.set(event.runId, reduce(this.#runs.get(event.runId), event));

    const call = callAfter(event, { parts: this.#reply, isOwn, showsDetailsOf });
    if (call) this.#put([call]);
    if (event.type === "message.received" && (isOwn || call)) {
      this.#hear(event, { messageId: event.data.messageId, blocks: event.data.message });
    } else if (isOwn) this.#follow(event);
    return this;
  }

  addDelta({ taskId, request, text }: ModelDelta): this {
    if (taskId === ROOT_TASK && request === this.#writing) this.#put(this.#answer?.append(text));
    return this;
  }

  #follow(event: RunEvent): void {
    if ("taskId" in event.data && event.data.taskId !== ROOT_TASK) return;
    switch (event.type) {
      case "run.accepted":
        return this.#hear(event, { ...event.data, blocks: event.data.request });
      case "model.requested":
        if (event.data.purpose !== "step") return;
        this.#withdraw("superseded");
        this.#answer = this.#newAnswer(event);
        this.#writing = event.data.request;
        return;
      case "model.responded": {
        const { purpose, text, calls } = event.data;
        if (purpose !== "step") return;
        this.#writing = undefined;
        if (calls.length > 0)
          return this.#settle((this.#answer ?? this.#newAnswer(event)).keepAsRemark(text));
        return this.#put(this.#answer?.rewrite(text));
      }
      case "model.failed":
        if (event.data.request !== this.#writing) return;
        return this.#withdraw(this.#runs.get(this.runId)?.stopping ? "stopped" : "interrupted");
      case "model.corrected":
        // A reply with text counts as empty when it only reported progress.
        if (event.data.fault === "empty") return this.#settle(this.#answer?.keepAsRemark());
        return this.#withdraw("interrupted");
      case "validation.failed":
        return this.#withdraw("failed_checks");
      case "run.finished":
        return this.#finish(event, event.data.result);
      default:
    }
  }

  /** Open calls move on to the new reply, because a client can only change the message that it is reading. */
  #hear(event: RunEvent, { messageId, blocks, attachments = [] }: Said): void {
    this.#withdraw("superseded");
    const id = idOf(event);
    const parts = [
      ...blocks,
      ...attachments.map((artifact) => ({ type: "artifact" as const, artifact })),
    ].map(
      (block, n): ChatPart =>
        block.type === "text"
          ? { type: "text", id: `${id}.${n}`, text: block.text, state: "done" }
          : { type: "file", id: `${id}.${n}`, artifact: block.artifact },
    );
    const open = [...this.#reply.values()].filter(isOpenCall);
    for (const call of open) this.#reply.delete(call.id);
    this.#reply = new Map(open.map((call) => [call.id, call]));
    const said = { id: messageId ?? id, role: "user" as const, fromClient: messageId !== undefined, parts };
    this.#exchanges.push({ said, replyId: `${id}.reply`, reply: this.#reply });
  }

  #finish(event: RunEvent, result: RunResult): void {
    const { outcome, stopReason, deliverables } = result;
    const id = idOf(event);
    if (outcome === "completed") this.#settle((this.#answer ?? this.#newAnswer(event)).confirm(result));
    else this.#withdraw("stopped");
    this.#put(deliverables.map((artifact, n) => ({ type: "file", id: `${id}.${n}`, artifact })));
    if (outcome !== "completed") this.#put([{ type: "ended", id, outcome, stopReason }]);
  }

  #standsStill(runId: string): boolean {
    const run = this.#runs.get(runId);
    return (
      run !== undefined &&
      statusOf(run) === "waiting" &&
      waitsOf(run).every((wait) => ["approval", "input", "child"].includes(wait.for)) &&
      this.childrenOf(runId).every((child) => this.#standsStill(child))
    );
  }

  #newAnswer(event: RunEvent): Answer {
    return new Answer(idOf(event), this.#agent.output !== undefined);
  }

  #withdraw(reason: WithdrawnPart["reason"]): void {
    this.#settle(this.#answer?.withdraw(reason));
  }

  #settle(parts: ChatPart[] | undefined): void {
    this.#put(parts);
    this.#answer = this.#writing = undefined;
  }

  #put(parts: ChatPart[] = []): void {
    for (const part of parts) this.#reply.set(part.id, part);
  }
}

const idOf = ({ runId, seq }: RunEvent) => `${runId}.${seq}`;
