import type { ToolContext } from "#contracts";
import { sleep } from "#runtime";
import { NEAR_AN_EFFECT, type Process } from "./process.ts";
import type { World } from "./world.ts";

/**
 * A request reaches the outside world within this time or never. The runtime's promise rests on such a
 * bound: see "Limits" in docs/guarantees.md.
 */
const MAX_TRANSIT_MS = 1_500;

const socketError = (syscall: string) =>
  Object.assign(new Error("The connection failed."), {
    code: syscall === "connect" ? "ECONNREFUSED" : "ECONNRESET",
    syscall,
  });

export const callName = ({ runId, callId }: { runId: string; callId: string }) => `${runId}/${callId}`;

/** The systems that tools act on, and their own ledger of what was done to them. It never reads Surety's log. */
export class Outside {
  /** How often each call took effect. */
  readonly ledger = new Map<string, number>();
  inTransit = 0;
  readonly #world: World;
  readonly #keys = new Set<string>();
  readonly #probes = new Map<string, number>();

  constructor(world: World) {
    this.#world = world;
  }

  /** Carries out an effect. A system that `honoursKeys` ignores a key that it has seen. */
  apply(context: ToolContext, { honoursKeys }: { honoursKeys: boolean }): void {
    if (honoursKeys && this.#keys.has(context.idempotencyKey)) return;
    this.#keys.add(context.idempotencyKey);
    const name = callName(context);
    const times = (this.ledger.get(name) ?? 0) + 1;
    this.ledger.set(name, times);
    this.#world.trace?.(`outside: ${name} takes effect`);
    if (times > 1) this.#world.fail(`Repeated effect: call ${name} took effect ${times} times.`);
  }

  hasSeen(idempotencyKey: string): boolean {
    return this.#keys.has(idempotencyKey);
  }

  /** Counts the looks at one thing, from 1. */
  probe(name: string): number {
    this.#probes.set(name, (this.#probes.get(name) ?? 0) + 1);
    return this.#probes.get(name) ?? 0;
  }

  /** Once sent, a request is served whatever becomes of its sender. The answer comes `workMs` later, or never. */
  async request<Answer>(
    process: Process,
    signal: AbortSignal,
    workMs: number,
    serve: () => Answer,
  ): Promise<Answer> {
    const { clock, random, faults } = this.#world;
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener("abort", () => reject(signal.reason)),
    );
    const exchange = async () => {
      if (process.isDead) return aborted;
      if (faults.strikes("exit")) process.after(random.int(0, workMs), () => process.end("exits in a tool"));
      const lost = faults.strikes("silentOutside") && random.pick(["request", "answer"]);
      const broken = faults.strikes("brokenConnection") && random.pick(["connect", "write", "read"]);
      if (lost === "request") return aborted;
      if (broken === "connect" || broken === "write") throw socketError(broken);
      process.faultPoint("as its request leaves", NEAR_AN_EFFECT);
      this.inTransit += 1;
      await sleep(clock, random.int(0, random.chance(0.1) ? MAX_TRANSIT_MS : 30));
      this.inTransit -= 1;
      const answer = serve();
      process.faultPoint("after its request was served", NEAR_AN_EFFECT);
      if (lost === "answer") return aborted;
      await sleep(process, workMs);
      if (broken) throw socketError(broken);
      return answer;
    };
    return Promise.race([exchange(), aborted]);
  }
}
