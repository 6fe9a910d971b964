import { z } from "zod";
import { Id, Label } from "./names.ts";

/** A leap year. */
const MAX_SLEEP_SECONDS = 366 * 24 * 3600;

const WaitSeconds = z.number().positive().max(MAX_SLEEP_SECONDS, "give at most a year");

export const SleepArguments = z.object({ seconds: WaitSeconds });
export const SignalArguments = z.object({ name: Label, timeoutSeconds: WaitSeconds.optional() });

/* The tools of an agent with `waits`. Their names are not reserved, since a config may have its own. */

export const SLEEP = {
  name: "sleep",
  description:
    "Wait for so many seconds, up to a year, and then go on. Waiting costs nothing. Other calls in the same reply don't wait for it.",
  input: SleepArguments,
};

export const WAIT_FOR_SIGNAL = {
  name: "wait_for_signal",
  description:
    "Wait until another system sends the signal of this name, and get its payload. A signal that came earlier is given at once.",
  input: SignalArguments,
};

/** The calls that do the work of a plan's `sleep` and `signal` tasks. */
export const WAIT_TASKS = { sleep: "@sleep", signal: "@signal" } as const;

/** Registered, so that it is known even when it comes from another copy of this module. */
const PENDING: unique symbol = Symbol.for("surety.pending");

/** What a tool returns in place of its result. The call then stays open, and holds no worker. */
export type Pending = { [PENDING]: true; signal?: string; seconds?: number };

/** For a tool that has started long work: the payload of the run's signal of this name is the call's result. */
export function waitForSignal(options: z.input<typeof SignalArguments>): Pending {
  const { name, timeoutSeconds } = options;
  return { [PENDING]: true, signal: name, seconds: timeoutSeconds };
}

export function sleepFor(seconds: number): Pending {
  return { [PENDING]: true, seconds };
}

export function isPending(result: unknown): result is Pending {
  return typeof result === "object" && result !== null && PENDING in result;
}

export const SignalRequest = z.strictObject({
  id: Label.describe("A second signal with this id, to the same run, changes nothing."),
  name: Label,
  payload: z.unknown().optional(),
});
export type SignalRequest = z.infer<typeof SignalRequest>;

export const WakeRequest = z.strictObject({
  callIds: z
    .array(Label)
    .max(1000)
    .optional()
    .describe("Only these sleeps end, so a repeat can't end a later one."),
});
export type WakeRequest = z.infer<typeof WakeRequest>;

/** What `surety.v1.signal.<workspaceId>` takes. */
export const SignalMessage = SignalRequest.extend({ runId: Id });
export type SignalMessage = z.infer<typeof SignalMessage>;

/** Of a run that has nothing to do but wait for a time or a signal. */
export const Sleep = z.strictObject({
  until: z.number().optional().describe("When its first wait ends, if nothing comes sooner."),
  signals: z.array(z.string()).optional().describe("The names of the signals that it waits for."),
});
export type Sleep = z.infer<typeof Sleep>;
