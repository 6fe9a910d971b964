export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

const STATES: Record<Exclude<Tone, "plain">, string[]> = {
  good: [
    "completed",
    "succeeded",
    "passed",
    "held",
    "ok",
    "approve",
    "approved",
    "answered",
    "active",
    "done",
    "delivered",
    "started",
  ],
  bad: ["failed", "error", "invalid", "denied", "deny", "timeout", "set_aside", "refused"],
  warn: [
    "partial",
    "waiting",
    "unknown",
    "interrupted",
    "expired",
    "stopping",
    "not_applied",
    "paused",
    "pending",
  ],
  busy: ["running", "checking"],
};

/** One colour for one meaning, whether it is a run's, a task's, a call's or a clause's. */
export function toneOf(state: string): Tone {
  const found = Object.entries(STATES).find(([, states]) => states.includes(state));
  return (found?.[0] as Tone | undefined) ?? "plain";
}
