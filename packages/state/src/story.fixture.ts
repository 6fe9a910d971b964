import { event, ROOT_TASK } from "#contracts";
import { place } from "./preview.ts";
import { fold } from "./reduce/index.ts";
import { NO_USAGE } from "./usage.ts";

/* Events with only what a test cares about. */

export const NOW = Date.UTC(2030, 0);
export const HASH = "0".repeat(64);
const STORED = { sha256: HASH, mediaType: "text/plain", bytes: 0 };
export const EVIDENCE = { kind: "result", uri: "call:c1", summary: "", artifact: STORED };
const AGENT = { id: "main", version: "1" };

export function history(...events) {
  return historyOf("run", ...events);
}

export function historyOf(runId, ...events) {
  let ids = 0;
  const after = { seq: 0, causedBy: null, at: NOW, newId: () => `${runId}-${++ids}` };
  return place({ workspaceId: "default", runId }, events.flat(Infinity), after);
}

export const given = (...events) => fold(history(...events));

export const accepted = (more?) =>
  event("run.accepted", { agent: AGENT, userId: "ada", request: [], budget: {}, ...more });
export const task = (id, more?) => ({ id, kind: "tool", tool: "send", ...more });
export const planned = (tasks, more?) =>
  event("plan.committed", { version: 1, tasks, concurrency: 8, ...more });
export const began = (taskId, planVersion = 1) => event("task.started", { taskId, planVersion });
export const ended = (taskId, status = "succeeded") => event("task.finished", { taskId, status });
export const ran = (taskId, status?) => [began(taskId), ended(taskId, status)];
export const stopping = (reason) => event("run.stopping", { reason, detail: "" });

/** A run whose model is about to take its first step. */
export const opened = (more?) => [accepted(more), planned([]), began(ROOT_TASK)];

export const workflow = (tasks, { concurrency = 8, ...more } = {}) => [
  accepted({ workflow: tasks, ...more }),
  planned(tasks, { concurrency }),
  began(ROOT_TASK),
];

export const asked = (more?) =>
  event("model.requested", {
    taskId: ROOT_TASK,
    request: 1,
    purpose: "step",
    attempt: 1,
    worker: "planner",
    timeoutMs: 60_000,
    provider: "loopback",
    model: "scripted",
    manifest: { preamble: HASH, included: {}, bodySha256: HASH },
    ...more,
  });

export const replied = (more?) =>
  event("model.responded", {
    taskId: ROOT_TASK,
    request: 1,
    purpose: "step",
    text: "",
    calls: [],
    finish: "stop",
    usage: { inputTokens: 10, outputTokens: 5 },
    raw: STORED,
    ...more,
  });

export const requested = (more?) =>
  event("tool.requested", {
    callId: "c1",
    taskId: ROOT_TASK,
    tool: "send",
    arguments: {},
    origin: "model",
    ...more,
  });

export const started = (more?) =>
  event("tool.started", {
    callId: "c1",
    attempt: 1,
    worker: "executor",
    timeoutMs: 60_000,
    toolVersion: "1",
    effect: "write",
    idempotencyKey: "key",
    ...more,
  });

export const expired = (more?) =>
  event("attempt.expired", { callId: "c1", attempt: 1, reason: "worker_silent", ...more });

export const finished = (more?) =>
  event("tool.finished", {
    callId: "c1",
    taskId: ROOT_TASK,
    attempt: 1,
    status: "ok",
    observation: "",
    verification: "unverified",
    ...more,
  });

export const approvalRequested = (more?) =>
  event("approval.requested", {
    callId: "c1",
    approvalId: "run.c1",
    tool: "send",
    toolVersion: "1",
    arguments: {},
    reason: "",
    ...more,
  });

export const delegated = (budget = {}) => [
  requested({ tool: "delegate" }),
  event("child.requested", { callId: "c1", agentId: AGENT.id, goal: "Help." }),
  event("child.started", { callId: "c1", runId: "child", agent: AGENT, budget }),
];

export const over = (outcome, more?) => [
  ended(ROOT_TASK, outcome === "completed" ? "succeeded" : "failed"),
  event("run.finished", {
    result: {
      outcome,
      assurance: "checked",
      stopReason: outcome === "completed" ? "validated" : "validation_failed",
      finalOutput: [],
      deliverables: [],
      validation: [],
      unresolved: [],
      usage: NO_USAGE,
      traceRef: "",
      ...more,
    },
  }),
];
