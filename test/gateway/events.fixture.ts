import { event, ROOT_TASK, type RunResult } from "../../packages/contracts/src/index.ts";
import { NO_USAGE } from "../../packages/state/src/index.ts";

/* What the other services append, in the few words that a gateway's test needs. */

export const finished = (changes: Partial<RunResult> = {}) =>
  event("run.finished", {
    result: {
      outcome: "completed",
      assurance: "none",
      stopReason: "validated",
      finalOutput: [{ type: "text", text: "Refunded." }],
      deliverables: [],
      validation: [],
      unresolved: [],
      usage: NO_USAGE,
      traceRef: "trace",
      ...changes,
    },
  });

export const steered = (text = "Be brief.") =>
  event("message.received", { message: [{ type: "text", text }], by: "ann" });

const called = (callId: string, tool = "refund") =>
  event("tool.requested", { callId, taskId: ROOT_TASK, tool, arguments: { cents: 9000 }, origin: "model" });

export const awaitingApproval = (runId: string, callId: string, expiresAt?: number) => [
  called(callId),
  event("approval.requested", {
    callId,
    approvalId: `${runId}.${callId}`,
    tool: "refund",
    toolVersion: "1",
    arguments: { cents: 9000 },
    reason: "It is a large sum.",
    expiresAt,
  }),
];

export const asking = (callId: string, question: string) => [
  called(callId, "ask_user"),
  event("input.requested", { callId, question }),
];

export const asleep = (callId: string) => [
  called(callId, "sleep"),
  event("wait.started", { callId, attempt: 1, until: Date.UTC(2100, 0) }),
];

export const leftUnknown = (callId: string) => [
  called(callId),
  event("tool.finished", { callId, taskId: ROOT_TASK, status: "unknown", observation: "It may have run." }),
];

export const acceptedAsChildOf = (runId: string, rootRunId = runId) =>
  event("run.accepted", {
    agent: { id: "support", version: "1" },
    userId: "ann",
    request: [{ type: "text", text: "Look it up." }],
    budget: {},
    parent: { runId, callId: "c1", rootRunId, depthLeft: 1, foreign: [] },
  });
