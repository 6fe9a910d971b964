import { AllowHosts } from "#base";
import { type RunEvent, WebhookEvent } from "#contracts";
import { type Post, startSender } from "#gateway";
import { type Runtime, type Subscription, sleep } from "#runtime";
import { NEAR_AN_EFFECT, type Process } from "./process.ts";
import type { Witness } from "./witness.ts";
import type { World } from "./world.ts";

const HOST = "receiver.invalid";
const WORKSPACE = "north";
const TIMEOUT_MS = 10_000;

/** Whether a webhook for every kind of event is owed this one. `first` is its run's first. */
export function isOwed({ type, data }: RunEvent, first: RunEvent | undefined): boolean {
  if (type === "run.finished") return first?.type === "run.accepted" && !first.data.parent;
  if (type === "tool.finished") return data.status === "unknown";
  return type === "approval.requested" || type === "input.requested";
}

/** One workspace's webhook and its receiver, which must hear of each event that it is owed, and of no other. */
export class SimulatedWebhook {
  readonly #world: World;
  /** By event id: whether the receiver has taken it. */
  readonly #owed = new Map<string, boolean>();

  constructor(world: World, witness: Witness) {
    this.#world = world;
    void world.store.webhooks.create({
      workspaceId: WORKSPACE,
      id: "hook",
      url: `https://${HOST}/`,
      events: WebhookEvent.options,
      secret: "c2VjcmV0",
      createdAt: world.clock.now(),
    });
    witness.onEvent((event) => {
      const first = witness.histories.get(event.runId)?.[0];
      if (event.workspaceId === WORKSPACE && isOwed(event, first)) this.#owed.set(event.id, false);
    });
  }

  /** Starts a gateway's sender, on a network that fails. */
  start(process: Process, runtime: Runtime): Subscription {
    const { faults, random, trace } = this.#world;
    const post: Post = async (_url, _headers, body) => {
      process.faultPoint("before a delivery", NEAR_AN_EFFECT);
      await sleep(process, random.int(0, 300));
      if (faults.strikes("brokenConnection")) return 503;
      const { id } = JSON.parse(body.toString()) as { id: string };
      trace?.(`${process.name} delivers event ${id}`);
      if (this.#owed.has(id)) this.#owed.set(id, true);
      else this.#world.fail(`Webhook: event ${id} is delivered, and is not owed.`);
      process.faultPoint("after a delivery", NEAR_AN_EFFECT);
      const isSilent = faults.strikes("silentOutside");
      await sleep(process, isSilent ? TIMEOUT_MS : 0);
      if (isSilent) throw new Error("The receiver did not answer.");
      return 200;
    };
    return startSender(runtime, AllowHosts.parse([HOST]), post);
  }

  get isSettled(): boolean {
    return ![...this.#owed.values()].includes(false);
  }

  audit(): string[] {
    return [...this.#owed].flatMap(([id, isTaken]) =>
      isTaken ? [] : `Lost delivery: event ${id} never arrived.`,
    );
  }
}
