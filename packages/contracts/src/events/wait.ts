import { z } from "zod";
import { Label } from "../names.ts";
import { Lock } from "./run.ts";

const callId = z.string();
const taskId = z.string();

export const waitEvents = {
  /** The attempt ends without a result. The call stays open until the signal comes, or `until` does. */
  "wait.started": z.strictObject({
    callId,
    attempt: z.int(),
    signal: Label.optional(),
    until: z.number().optional(),
  }),
  /** The signal did not come, so the side effect that it was to report counts as interrupted. */
  "wait.expired": z.strictObject({ callId, reason: z.enum(["timeout", "aborted"]) }),
  "signal.received": z.strictObject({
    id: z.string(),
    name: z.string(),
    payload: z.unknown().optional(),
    by: z.string(),
  }),
  /** `seq` is that of the signal's `signal.received`. */
  "signal.delivered": z.strictObject({ callId, seq: z.int() }),

  /** The run has gone to sleep, and lets others have its locks. It takes `locks` again before it goes on. */
  "run.suspended": z.strictObject({ locks: z.array(Lock) }),
  "run.resumed": z.strictObject({}),
  /** The model reads `note`, of the conversation's turns that came while the run slept, up to the run `through`. */
  "context.updated": z.strictObject({ note: z.string(), through: z.string() }),
  "child.suspended": z.strictObject({ callId }),
  "child.resumed": z.strictObject({ callId }),

  /** The task's next request has a place in the model's queue, behind the model's limits or an outage. */
  "permit.requested": z.strictObject({
    taskId,
    id: z.string(),
    model: z.string(),
    reason: z.enum(["limits", "outage"]),
  }),
  "permit.acquired": z.strictObject({ taskId }),
  /** The task gives its permit back unused. One that is used ends with its request. */
  "permit.released": z.strictObject({ taskId }),
};
