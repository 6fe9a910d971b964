import { SuretyError } from "#base";
import { blocksOf, type RunEvent, type RunKey } from "#contracts";
import { accept, cancel, decideApproval, resolveEffect, sendMessage } from "#gateway";
import { type Decide, type Runtime, sleep } from "#runtime";
import type { Cluster, Surroundings } from "./cluster.ts";
import { callName } from "./outside.ts";
import type { Order } from "./workload.ts";

/** The refusals that are expected: a command that comes too late or too early, or a plan above its budget. */
const REFUSALS = ["not_open", "run_ended", "invalid_input", "conversation_busy", "upgrade_unfinished"];

const by = "person";
const message = blocksOf("Carry on.");

/** Callers and operators. They submit, steer, cancel, answer, approve and resolve through the gateway's commands. */
export class People {
  /** Orders that the gateway has not answered yet. */
  waiting: number;
  /** Runs that the gateway said it had accepted. */
  readonly promised: string[] = [];
  readonly #around: Surroundings;
  readonly #cluster: Cluster;

  constructor(around: Surroundings, cluster: Cluster) {
    this.#around = around;
    this.#cluster = cluster;
    const { workload, world, witness } = around;
    this.waiting = workload.orders.length;
    for (const order of workload.orders) world.clock.after(order.atMs, () => void this.#submit(order));
    witness.onEvent((event) => this.#react(event));
  }

  async #submit(order: Order): Promise<void> {
    const { workspaceId, runId, input, startInMs, deadlineInMs, cancelInMs, steerInMs } = order;
    const key = { workspaceId, runId };
    const timeIn = (ms?: number) => (ms === undefined ? undefined : this.#around.world.clock.now() + ms);
    const times = { startAt: timeIn(startInMs), deadline: timeIn(deadlineInMs) };
    const settings = { defaultAgent: undefined, repositories: [] };
    const accepted = await this.#ask((runtime) =>
      accept(runtime, settings, { ...key, userId: input.userId ?? by }, { ...input, ...times }),
    );
    this.waiting -= 1;
    if (!accepted) return;
    this.promised.push(accepted.runId);
    if (accepted.runId !== runId) return;
    if (cancelInMs !== undefined) this.#change(key, cancelInMs, (run) => cancel(run, { by }));
    if (steerInMs !== undefined) this.#change(key, steerInMs, (run) => sendMessage(run, { message, by }));
  }

  #react(event: RunEvent): void {
    const { world, outside } = this.#around;
    const { random, clock } = world;
    const { type, data, runId } = event;
    const soon = (decide: Decide) => this.#change(event, random.int(0, random.pick([500, 5_000])), decide);

    if (type === "input.requested") soon((run) => sendMessage(run, { message, by, callId: data.callId }));
    if (type === "approval.requested") {
      // Two people may answer at once, and disagree.
      for (const decision of random.list(
        1,
        2,
        () => (random.chance(0.8) ? "approve" : "deny") as "approve" | "deny",
      ))
        soon((run) => decideApproval(run, { callId: data.callId, decision, by }, clock.now()));
    }
    if (type === "tool.finished" && data.status === "unknown" && random.chance(0.5)) {
      const { callId } = data;
      const found = () => (outside.ledger.has(callName({ runId, callId })) ? "done" : "not_done");
      soon((run) => resolveEffect(run, { callId, outcome: found(), by }));
    }
  }

  #change({ workspaceId, runId }: RunKey, inMs: number, decide: Decide): void {
    this.later(inMs, ({ runs }) => runs.change({ workspaceId, runId }, decide));
  }

  later(inMs: number, command: (runtime: Runtime) => Promise<unknown>): void {
    this.#around.world.clock.after(inMs, () => void this.#ask(command));
  }

  /** Sends the command again until a gateway lives to answer it. False for a refusal. */
  async #ask<Answer>(command: (runtime: Runtime) => Promise<Answer>): Promise<Answer | false> {
    const { world } = this.#around;
    for (; ; await sleep(world.clock, 300)) {
      const gateways = this.#cluster.living("gateway");
      if (gateways.length === 0) continue;
      const { process, runtime } = world.random.pick(gateways);
      const died = new Promise<false>((resolve) => process.onEnd(() => resolve(false)));
      try {
        const reply = await Promise.race([died, command(runtime).then((answer) => ({ answer }))]);
        if (reply) return reply.answer;
      } catch (error) {
        const code = error instanceof SuretyError ? error.code : "";
        if (code === "unavailable") continue;
        if (!REFUSALS.includes(code)) world.fail(`A command failed: ${String(error)}`);
        return false;
      }
    }
  }
}
