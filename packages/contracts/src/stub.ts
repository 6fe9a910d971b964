import { z } from "zod";
import { ArgumentPatterns } from "./pattern.ts";

/** A run with this label is an eval's. It saves no memory, and lists leave it out unless they are asked. */
export const EVAL_LABEL = { "surety.eval": "true" };

export const isEval = (labels: Record<string, string> = {}) => labels["surety.eval"] === "true";

export const Stub = z.strictObject({
  arguments: ArgumentPatterns.optional().describe("Only for calls that match."),
  result: z.json().describe("Text, or JSON."),
  error: z.boolean().optional().describe("The call fails, with the result as its message."),
});
export type Stub = z.infer<typeof Stub>;

export const Stubs = z
  .record(z.string().min(1), z.union([Stub, z.array(Stub).min(1)]))
  .describe("By tool, what its calls get in place of running it. In a list, the first that matches.");
export type Stubs = z.infer<typeof Stubs>;
