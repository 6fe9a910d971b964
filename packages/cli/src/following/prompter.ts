import { messageOf } from "#base";
import type { Client } from "#client";
import type { EventData, RunEvent } from "#contracts";
import { type Line, note, paint, quoted } from "../terminal.ts";
import { ask, hasKeyboard } from "./keyboard.ts";
import { approvalLines, howToDecide } from "./report.ts";

/** Puts a run's approvals and questions to the person at the terminal, one at a time. Without one it says how to answer. */
export class Prompter {
  readonly #client: Client;
  readonly #commandFor: (words: string) => string;
  /** Aborted when the call is answered from elsewhere, or ends. */
  readonly #open = new Map<string, AbortController>();
  #turn = Promise.resolve();
  /** Progress that waits while a prompt is on the screen. */
  #heldBack: Line[] | undefined;

  constructor(client: Client, commandFor: (words: string) => string) {
    this.#client = client;
    this.#commandFor = commandFor;
  }

  get isAsking(): boolean {
    return this.#heldBack !== undefined;
  }

  tell(lines: Line[]): void {
    if (this.#heldBack) this.#heldBack.push(...lines);
    else for (const line of lines) note(...line);
  }

  notice({ runId, type, data }: RunEvent): void {
    const name = "callId" in data ? `${runId}/${data.callId}` : "";
    if (type === "approval.requested") this.#queue(name, (signal) => this.#askApproval(data, signal));
    if (type === "input.requested") this.#queue(name, (signal) => this.#askQuestion(runId, data, signal));
    if (type === "approval.decided" || type === "tool.finished") this.#open.get(name)?.abort();
  }

  close(): Promise<void> {
    for (const open of this.#open.values()) open.abort();
    return this.#turn;
  }

  #queue(name: string, put: (signal: AbortSignal) => Promise<void>): void {
    const controller = new AbortController();
    this.#open.set(name, controller);
    this.#turn = this.#turn
      .then(() => (controller.signal.aborted ? undefined : put(controller.signal)))
      .catch((error: unknown) => note(messageOf(error)))
      .finally(() => this.#open.delete(name));
  }

  async #askApproval(approval: EventData<"approval.requested">, signal: AbortSignal): Promise<void> {
    this.tell(approvalLines(approval));
    const answer = await this.#read("Approve? [yes/no] ", /^(y|yes|n|no)$/i, signal);
    if (answer)
      await this.#client.decide(approval.approvalId, { decision: /^y/i.test(answer) ? "approve" : "deny" });
    else if (!signal.aborted)
      this.tell([["Waiting for one of:"], ...howToDecide(approval.approvalId, this.#commandFor)]);
  }

  async #askQuestion(runId: string, { callId, question }: EventData<"input.requested">, signal: AbortSignal) {
    this.tell([[paint("yellow", "The agent asks:")], ...quoted(question)]);
    const answer = await this.#read("Your answer: ", /\S/, signal);
    if (answer) await this.#client.message(runId, answer, { callId });
    else if (!signal.aborted)
      this.tell([[`Waiting for: ${this.#commandFor(`message ${runId} "…" --call ${callId}`)}`]]);
  }

  /** Undefined when nobody is there to answer. */
  async #read(question: string, fits: RegExp, signal: AbortSignal): Promise<string | undefined> {
    if (!hasKeyboard()) return undefined;
    const heldBack: Line[] = [];
    this.#heldBack = heldBack;
    try {
      return await ask(question, fits, signal);
    } finally {
      this.#heldBack = undefined;
      this.tell(heldBack);
    }
  }
}
