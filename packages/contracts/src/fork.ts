import { z } from "zod";
import { Id, Version } from "./names.ts";
import { Stubs } from "./stub.ts";

/** Whether a fork's calls are answered from its original's log, or carried out. */
export const ForkTools = z.enum(["recorded", "live"]);
export type ForkTools = z.infer<typeof ForkTools>;

/** The run that was forked, and the last of its events that the fork inherits. */
export const ForkOrigin = z.strictObject({ runId: z.string(), at: z.int(), tools: ForkTools });
export type ForkOrigin = z.infer<typeof ForkOrigin>;

export const ForkRequest = z.strictObject({
  at: z.int().min(1).describe("The last event to inherit."),
  agentId: Id.optional().describe("Without `agentVersion`, its active version."),
  agentVersion: Version.optional(),
  tools: ForkTools.optional().describe("`recorded`, if absent."),
  stubs: Stubs.optional(),
  runId: Id.optional().describe("The fork's id. With it, sending the request again makes no second fork."),
});
export type ForkRequest = z.infer<typeof ForkRequest>;

export const Forked = z.strictObject({
  runId: z.string(),
  at: z.int().describe("Where it branches: the nearest event from which a run can go on."),
});
export type Forked = z.infer<typeof Forked>;
