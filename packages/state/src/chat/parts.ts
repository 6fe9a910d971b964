import type { ArtifactRef, Outcome, StopReason, ToolResult } from "#contracts";

/** What a user sees of a turn, in no protocol's shape. A part never changes: a new one takes over its id. */
export type ChatPart = TextPart | OutputPart | WithdrawnPart | ToolPart | QuestionPart | FilePart | EndedPart;

/** An answer stays `streaming` until it has passed its checks, and only ever grows. */
export type TextPart = { type: "text"; id: string; text: string; state: "streaming" | "done" };

/** A typed answer. While it is `streaming`, `value` is as much as was written, and may not fit its schema. */
export type OutputPart = { type: "output"; id: string; value: unknown; state: "streaming" | "done" };

/** Takes the place of a text or an output that must not be believed. */
export type WithdrawnPart = {
  type: "withdrawn";
  id: string;
  reason: "failed_checks" | "interrupted" | "superseded" | "stopped";
};

export type ToolPart = {
  type: "tool";
  id: string;
  tool: string;
  status: "running" | "awaiting_approval" | ToolResult["status"];
  /** Absent unless the agent shows them, or the user is to approve the call. */
  input?: unknown;
  output?: string;
  /** The approval's id is the part's. */
  approval?: { approver: "user" | "operator"; decision?: "approve" | "deny" | "expired" };
};

export type QuestionPart = { type: "question"; id: string; text: string; open: boolean };

export type FilePart = { type: "file"; id: string; artifact: ArtifactRef };

/** Closes a turn that did not complete. */
export type EndedPart = {
  type: "ended";
  id: string;
  outcome: Exclude<Outcome, "completed">;
  stopReason: StopReason;
};

export type ChatMessage = {
  id: string;
  role: "user" | "assistant";
  /** A chat client sent it, and chose its id. */
  fromClient?: boolean;
  parts: ChatPart[];
};

/** What only a person can move on. */
export type Ask = QuestionPart | ToolPart;

export function isAsk(part: ChatPart): part is Ask {
  return part.type === "question" ? part.open : part.type === "tool" && part.status === "awaiting_approval";
}

export function isOpenCall(part: ChatPart): boolean {
  return (part.type === "tool" && part.status === "running") || isAsk(part);
}

const WITHDRAWN: Record<WithdrawnPart["reason"], string> = {
  failed_checks: "[This answer was withdrawn: it did not pass its checks.]",
  interrupted: "[This text was withdrawn: it broke off.]",
  superseded: "[This text was withdrawn: something new came in.]",
  stopped: "[This text was withdrawn: the turn was stopped.]",
};

/** The result says why, in words that are meant for the operator. */
const ENDED: Record<EndedPart["outcome"], string> = {
  cancelled: "Stopped.",
  partial: "This request was not completed, though some of it may have been carried out.",
  failed: "This request could not be completed.",
};

export const wordsOfEnd = (outcome: EndedPart["outcome"]): string => ENDED[outcome];

export type WordedPart = TextPart | QuestionPart | WithdrawnPart | EndedPart;

/** The part for a reader who only shows text. */
export function wordsOf(part: WordedPart): string {
  if (part.type === "withdrawn") return WITHDRAWN[part.reason];
  return part.type === "ended" ? wordsOfEnd(part.outcome) : part.text;
}
