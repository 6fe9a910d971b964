import { z } from "zod";
import { describeIssues, isRecord } from "#base";
import { MediaType, type Model, ModelError, type ModelExchange, TokenUsage } from "#contracts";
import { bodyFor } from "#models";
import { inTime, type Runtime } from "#runtime";
import { ReplyShape } from "./shapes.ts";

/** Time for an adapter to report its own timeout. The scheduler waits longer than this. */
const MARGIN_MS = 2_000;

const Usage = z.object(TokenUsage.shape);
const Received = z.looseObject({
  raw: z.object({ text: z.string(), mediaType: MediaType.catch("text/plain") }).optional(),
  providerRequestId: z.string().optional().catch(undefined),
  providerResponseId: z.string().optional().catch(undefined),
});
const Failed = Received.extend({ error: z.object(ModelError.shape), usage: Usage.optional() });
const Answered = Received.extend({ reply: ReplyShape, usage: Usage });

/** A model may be the user's own code, so it is held to its timeout and what it returns is parsed. */
export async function send(
  runtime: Runtime,
  model: Model,
  ...[body, options]: Parameters<Model["send"]>
): Promise<ModelExchange> {
  const limits = { ms: model.timeoutMs + MARGIN_MS, signal: options.signal };
  const given: unknown = await inTime(runtime, () => model.send(bodyFor(model, body), options), limits);
  const parsed = (isRecord(given) && "error" in given ? Failed : Answered).safeParse(given, {
    reportInput: true,
  });
  if (parsed.success) return parsed.data;
  const message = `The model "${model.id}" must give { reply, usage } or { error }: ${describeIssues(parsed.error.issues)}.`;
  return { error: { code: "invalid_request", message } };
}
