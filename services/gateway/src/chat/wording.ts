import type { ToolPart, WordedPart } from "#state";

/* What both protocols say alike. */

/** Lets a page tell the runtime's notices from the model's text, and put its own words in their place. */
export function metadataOf(part: WordedPart) {
  const reason =
    part.type === "withdrawn" ? part.reason : part.type === "ended" ? part.stopReason : undefined;
  return { surety: { id: part.id, kind: part.type, ...(reason && { reason }) } };
}

const DECIDED = { approve: "approved", deny: "denied", expired: "expired" } as const;

/** An approval that the user can only wait for. */
export function operatorsApprovalOf({ tool, status, approval }: ToolPart) {
  if (approval?.approver !== "operator") return undefined;
  const undecided = status === "awaiting_approval" ? ("waiting" as const) : ("withdrawn" as const);
  return { tool, status: approval.decision ? DECIDED[approval.decision] : undecided };
}
