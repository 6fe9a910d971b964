import { z } from "zod";
import { Labels, RunContext } from "./application.ts";
import { ArtifactRef, MessageBlock } from "./artifact.ts";
import { Budget } from "./budget.ts";
import { SuccessContract } from "./contract.ts";
import { Id, Label, Version } from "./names.ts";
import { Tasks } from "./plan.ts";
import { Stubs } from "./stub.ts";

/** Half of NATS's default payload limit. Anything longer goes in as an attachment. */
export const MAX_INPUT_BYTES = 512 * 1024;
export const MAX_ARTIFACT_BYTES = 32 * 1024 * 1024;

export const Message = z.union([
  z.string().regex(/\S/, "give some text"),
  z.array(MessageBlock).min(1).max(100),
]);
export type Message = z.infer<typeof Message>;

export function blocksOf(message: Message): MessageBlock[] {
  return typeof message === "string" ? [{ type: "text", text: message }] : message;
}

const LAST_DEADLINE_MS = Date.UTC(9999, 0);

const Deadline = z.union([
  z.number().positive().max(LAST_DEADLINE_MS, "give epoch seconds or milliseconds"),
  z.iso.datetime({ offset: true, error: "give ISO 8601 with an offset, such as 2030-01-31T12:00:00Z" }),
]);

/** 1e11 is 1973 in milliseconds and 5138 in seconds, so no real deadline is ambiguous. */
export function deadlineMs(deadline: number | string): number {
  if (typeof deadline === "string") return Date.parse(deadline);
  return Math.round(deadline < 1e11 ? deadline * 1000 : deadline);
}

export const Source = z.strictObject({ repository: Label, ref: Label.optional() });
export type Source = z.infer<typeof Source>;

export const RunInput = z.strictObject({
  request: Message,
  runId: Id.optional(),
  userId: Label.optional(),
  workspaceId: Id.optional(),
  agentId: Id.optional(),
  agentVersion: Version.optional(),
  conversationId: Label.optional(),
  /** What to do while an earlier turn is unfinished. The default is `queue`. */
  onBusy: z.enum(["queue", "steer", "interrupt", "reject"]).optional(),
  /** The id under which the transcript shows the request. */
  messageId: Label.optional(),
  context: RunContext.optional(),
  labels: Labels.optional(),
  locale: z
    .string()
    .regex(/^[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8}){0,6}$/, "give a language tag such as en or zh-CN")
    .optional(),
  attachments: z.array(ArtifactRef).max(100).optional(),
  source: Source.optional(),
  startAt: Deadline.optional(),
  deadline: Deadline.optional(),
  budget: Budget.optional(),
  contract: SuccessContract.optional(),
  plan: z.strictObject({ tasks: Tasks }).optional(),
  stubs: Stubs.optional(),
  notify: z.boolean().optional().describe("With `false`, neither it nor its children fire a webhook."),
});
export type RunInput = z.infer<typeof RunInput>;
