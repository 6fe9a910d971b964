import type { RunEvent, RunKey } from "#contracts";
import { findCall, type RunState } from "#state";
import { nameOf } from "../ports/index.ts";

export type ModelAttempt = {
  start: RunEvent<"model.requested">;
  end: RunEvent<"model.responded" | "model.failed">;
  /** `ok`, or the error's code. */
  status: string;
};

export type ToolAttempt = {
  tool: string;
  start: RunEvent<"tool.started">;
  end: RunEvent;
  /** The result's status, or why there is none. */
  status: string;
};

/** One commit by this process, with the attempts of its own that the commit ends. */
export type Observed = { run: RunState; events: RunEvent[]; requests: ModelAttempt[]; calls: ToolAttempt[] };

/** An attempt that another process ends is never removed, so the oldest are evicted at this count. */
const MAX_OPEN = 20_000;

/** Pairs each attempt's end with its start. The process that claims an attempt settles it, so that takes no read. */
export class Attempts {
  readonly #requests = new Map<string, ModelAttempt["start"]>();
  readonly #calls = new Map<string, Pick<ToolAttempt, "tool" | "start">>();

  observe(run: RunState, events: RunEvent[]): Observed {
    const observed: Observed = { run, events, requests: [], calls: [] };
    const endRequest = (end: ModelAttempt["end"], status: string) => {
      const start = take(this.#requests, keyOf(run, end.data.taskId, end.data.request));
      if (start) observed.requests.push({ start, end, status });
    };
    const endCall = (end: RunEvent & { data: { callId: string; attempt?: number } }, status: string) => {
      const open = take(this.#calls, keyOf(run, end.data.callId, end.data.attempt));
      if (open) observed.calls.push({ ...open, end, status });
    };

    for (const event of events) {
      switch (event.type) {
        case "model.requested":
          put(this.#requests, keyOf(run, event.data.taskId, event.data.request), event);
          break;
        case "model.responded":
          endRequest(event, "ok");
          break;
        case "model.failed":
          endRequest(event, event.data.error.code);
          break;
        case "tool.started": {
          const { callId, attempt } = event.data;
          const tool = findCall(run, callId)?.tool;
          if (tool) put(this.#calls, keyOf(run, callId, attempt), { tool, start: event });
          break;
        }
        case "tool.finished":
          endCall(event, event.data.status);
          break;
        case "attempt.expired":
          endCall(event, event.data.reason);
          break;
        case "effect.not_found":
          endCall(event, "ok");
          break;
        case "effect.resolved":
          endCall(event, "late");
          break;
        default:
      }
    }
    return observed;
  }
}

const keyOf = (run: RunKey, subject: string, count?: number) => `${nameOf(run)}/${subject}/${count}`;

/** An LRUCache would wipe all its slots each time that it became empty, which in a quiet process is every step. */
function put<Value>(open: Map<string, Value>, key: string, value: Value): void {
  if (open.set(key, value).size <= MAX_OPEN) return;
  const [oldest = key] = open.keys();
  open.delete(oldest);
}

function take<Value>(open: Map<string, Value>, key: string): Value | undefined {
  const value = open.get(key);
  open.delete(key);
  return value;
}
