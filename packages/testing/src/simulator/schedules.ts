import type { RunEvent, ScheduleDefinition } from "#contracts";
import { putSchedule, setPaused, startTicker } from "#gateway";
import { type Runtime, type Schedule, type Subscription, UnavailableError } from "#runtime";
import { NEAR_AN_EFFECT, type Process } from "./process.ts";
import type { Witness } from "./witness.ts";
import type { World } from "./world.ts";

const KEY = { workspaceId: "north", id: "report" };
const SETTINGS = { defaultAgent: undefined, repositories: [] };
const PERIOD_MS = 4_000;
/** For the clocks' skew. */
const SLACK_MS = 500;

/** One schedule, which an operator keeps saving anew under the gateways' hands, and pauses in the end. */
export class SimulatedSchedule {
  readonly #world: World;
  readonly #witness: Witness;
  readonly #overlap: ScheduleDefinition["overlap"];
  readonly #lastsUntil: number;
  /** The ticks that were to get a run. */
  readonly #claimed: number[] = [];
  readonly #runIds: string[] = [];
  #stored: Schedule | undefined;
  #operator: Runtime | undefined;

  constructor(world: World, witness: Witness) {
    const { random, clock, store } = world;
    this.#world = world;
    this.#witness = witness;
    this.#overlap = random.pick(["skip", "allow"]);
    this.#lastsUntil = clock.now() + random.int(5_000, 25_000);
    witness.onEvent((event) => this.#checkRun(event));

    const save = store.schedules.save.bind(store.schedules);
    store.schedules.save = async (schedule, expected) => {
      const isSaved = await save(schedule, expected);
      if (isSaved) this.#checkSave(schedule);
      return isSaved;
    };
    clock.after(0, () => void this.#operate());
  }

  /** Starts a gateway's ticker, with faults around each of its saves. */
  start(process: Process, runtime: Runtime): Subscription {
    const { store, bus, clock, faults } = this.#world;
    this.#operator ??= { ...runtime, store, bus, clock };
    const { schedules } = runtime.store;
    const save = schedules.save.bind(schedules);
    schedules.save = async (schedule, expected) => {
      process.faultPoint("before it saves a schedule", NEAR_AN_EFFECT);
      const isSaved = await save(schedule, expected);
      process.faultPoint("after it saves a schedule", NEAR_AN_EFFECT);
      if (faults.strikes("lostReply")) throw new UnavailableError("The reply is lost.");
      return isSaved;
    };
    return startTicker(runtime, SETTINGS);
  }

  get isSettled(): boolean {
    return this.#stored !== undefined && this.#stored.wakeAt === undefined;
  }

  audit(): string[] {
    const [runs, ticks] = [this.#runIds.length, this.#claimed.length];
    return [
      ...(this.isSettled ? [] : [`Stuck schedule: ${JSON.stringify(this.#stored)}`]),
      ...(runs === ticks ? [] : [`Ticks: ${ticks} were claimed, and ${runs} runs started.`]),
    ];
  }

  /** It pauses only after a tick past `lastsUntil`, so a schedule that stops ticking is never settled. */
  async #operate(): Promise<void> {
    const { clock, random } = this.#world;
    const operator = this.#operator as Runtime;
    if ((this.#stored?.nextAt ?? 0) > this.#lastsUntil) return setPaused(operator, KEY, true);
    const task = { id: "t", kind: "tool", tool: "upsert", arguments: { ms: random.int(0, 5_000) } } as const;
    const input = { agentId: "clerk", request: "Follow the plan.", plan: { tasks: [task] } };
    const cron = `*/${PERIOD_MS / 1000} * * * * *`;
    await putSchedule(operator, SETTINGS, KEY, { cron, overlap: this.#overlap, input }, "person");
    clock.after(random.int(0, 5_000), () => void this.#operate());
  }

  #checkSave(after: Schedule): void {
    const world = this.#world;
    const before = this.#stored;
    this.#stored = after;
    const { lastTick: tick, nextAt } = after;
    if (tick?.outcome === "refused") world.fail(`Ticks: one was refused. ${tick.detail}`);
    if (!tick || tick.at === before?.lastTick?.at) return;
    world.trace?.(`the tick at ${new Date(tick.at).toISOString()} is ${tick.outcome}`);
    if (tick.outcome === "starting") this.#claimed.push(tick.at);
    const now = world.clock.now();
    const isInTurn = tick.at === before?.nextAt && tick.at <= now + SLACK_MS;
    if (!isInTurn || !nextAt || nextAt <= tick.at || nextAt > now + PERIOD_MS + SLACK_MS)
      world.fail(
        `Ticks: ${tick.at} is claimed at ${now} in place of ${before?.nextAt}, and ${nextAt} follows.`,
      );
  }

  #checkRun({ type, data, runId }: RunEvent): void {
    if (type !== "run.accepted" || data.labels?.schedule !== KEY.id) return;
    const unfinished = this.#runIds.find((earlier) => this.#witness.unfinished.has(earlier));
    if (unfinished && this.#overlap === "skip") this.#world.fail(`Ticks: ${runId} overlaps ${unfinished}.`);
    if (this.#runIds.push(runId) > this.#claimed.length)
      this.#world.fail(`Ticks: ${runId} has none of its own.`);
  }
}
