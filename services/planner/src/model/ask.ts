import type { z } from "zod";
import { describeIssues } from "#base";
import {
  type Artifact,
  estimateTokens,
  type ModelReply,
  type NewEvent,
  type RequestPurpose,
  schemaForModel,
} from "#contracts";
import { readJson } from "#models";
import { type Decision, jsonArtifact } from "#runtime";
import { type Preamble, type RunState, userSays } from "#state";
import type { Job } from "../job.ts";
import { encodingFor, modelFor } from "./choice.ts";
import type { Reading, Request } from "./exchange.ts";
import { applyMiddleware, reviser } from "./middleware.ts";
import { requestModel } from "./request.ts";

/** `artifacts` are stored with the request. */
export type Question = { purpose: RequestPurpose; system: string; text: string; artifacts?: Artifact[] };

/** A request that stands alone: one question, no tools and no history. */
export async function ask(
  job: Job,
  question: Question & { output?: z.ZodType },
  read: Request["read"],
): Promise<Decision> {
  const { purpose, system, text, output, artifacts = [] } = question;
  const model = modelFor(job, purpose);
  const prompt = {
    system,
    messages: [userSays(text)],
    tools: [],
    output: output && schemaForModel(output, purpose),
  };
  const encoding = await encodingFor(job, model);
  const preamble: Preamble = { encoding, ...prompt };
  const stored = jsonArtifact(preamble);
  const included = {
    instructions: estimateTokens(system + JSON.stringify(prompt.output ?? "")),
    [purpose]: estimateTokens(text),
  };
  const context = {
    encoding,
    prompt,
    manifest: { preamble: stored.ref.sha256, included },
    artifacts: [stored, ...artifacts],
  };
  return requestModel(job, {
    ...(await applyMiddleware(job, preamble, context)),
    purpose,
    model,
    revise: reviser(job),
    read,
  });
}

/** An answer that doesn't fit counts as an incomplete reply, so it is asked for again a few times. */
export function askForJson<Answer>(
  job: Job,
  question: Question & { output: z.ZodType<Answer> },
  eventsFor: (answer: Answer, run: RunState) => NewEvent[],
): Promise<Decision> {
  return ask(job, question, ({ text, finish }: ModelReply, run): Reading => {
    if (finish === "refusal" || finish === "content_filter") {
      return { error: { code: "content_filter", message: `The model declined to answer. ${text}` } };
    }
    const json = readJson(text);
    const parsed = "value" in json ? question.output.safeParse(json.value, { reportInput: true }) : undefined;
    if (parsed?.success) return { events: eventsFor(parsed.data, run) };
    const problem = parsed ? describeIssues(parsed.error.issues) : "it is not JSON";
    return { error: { code: "incomplete", message: `The answer is not as asked: ${problem}.` } };
  });
}
