import { brief } from "#base";
import {
  type Artifact,
  type ContextManifest,
  type Encoding,
  type EventData,
  event,
  type Model,
  type ModelError,
  type ModelExchange,
  type ModelReply,
  type NewEvent,
  type Prompt,
  type RequestPurpose,
} from "#contracts";
import { artifactOf, type Decision, NOTHING } from "#runtime";
import { failRequest, findTask, type OutagePolicy, type RunState } from "#state";
import type { Job } from "../job.ts";

/** A prompt, and the record from which it can be rebuilt. */
export type Context = {
  encoding: Encoding;
  prompt: Prompt;
  manifest: Omit<ContextManifest, "bodySha256" | "maxOutputTokens">;
  artifacts: Artifact[];
};

/** What follows from a reply. An `error` has the request count as failed. */
export type Reading =
  { events: NewEvent[]; calls?: EventData<"model.responded">["calls"] } | { error: ModelError };

export type Request = Context & {
  purpose: RequestPurpose;
  model: Model;
  /** Runs once, before the reply is recorded. */
  revise?: (reply: ModelReply) => Promise<ModelReply>;
  /** Runs on the state that the reply is appended to, so perhaps more than once. */
  read: (reply: ModelReply, run: RunState) => Reading;
};

/** Another model can't help with these: they are about the request, or the run's own stop. */
const NO_FALLBACK: ModelError["code"][] = [
  "context_length",
  "content_filter",
  "bad_generation",
  "interrupted",
];

/** The decision that records how request number `request` ended. The number is the fence. */
export function recordExchange(
  { runtime, secrets, agent, task: { id: taskId } }: Job,
  { purpose, read }: Request,
  { request, latencyMs, policy }: { request: number; latencyMs: number; policy?: OutagePolicy },
  exchange: ModelExchange,
): (run: RunState) => Decision {
  const { providerRequestId, providerResponseId, usage, raw: body } = exchange;
  const details = { latencyMs, providerRequestId, providerResponseId };
  const raw = artifactOf(secrets.mask(body?.text ?? ""), { mediaType: body?.mediaType ?? "text/plain" });

  return (run) => {
    const task = findTask(run, taskId);
    const open = task?.request;
    if (!task || open?.request !== request) return NOTHING;

    const fail = (cause: ModelError): Decision => {
      const error = { ...cause, message: brief(secrets.mask(cause.message), 1_000) };
      const failed = failRequest(
        task,
        open,
        { ...details, error, usage, raw: body && raw.ref },
        runtime.clock.now(),
        policy,
      );
      const canFallBack =
        agent.definition.fallbackModel && !task.onFallback && !NO_FALLBACK.includes(error.code);
      if (canFallBack && failed.data.retryAt === undefined) failed.data.fallback = true;
      const correction =
        purpose === "step" && error.code === "bad_generation" ? [correct(taskId, error)] : [];
      return { events: [failed, ...correction], artifacts: body ? [raw] : [] };
    };
    if ("error" in exchange) return fail(exchange.error);
    const isInterim = exchange.interim && exchange.reply.calls.length === 0;
    const reading = isInterim ? askToGoOn(taskId, purpose) : read(exchange.reply, run);
    if ("error" in reading) return fail(reading.error);

    const { text, finish, echo } = exchange.reply;
    const { calls = [], events } = reading;
    const reply = {
      taskId,
      request,
      purpose,
      text,
      calls,
      finish,
      echo,
      usage: exchange.usage,
      raw: raw.ref,
    };
    return { events: [event("model.responded", { ...reply, ...details }), ...events], artifacts: [raw] };
  };
}

/** A progress note is no answer. A step goes on from it, and a question that stands alone is asked again. */
function askToGoOn(taskId: string, purpose: RequestPurpose): Reading {
  if (purpose !== "step") {
    return { error: { code: "incomplete", message: "The model reported progress, and gave no answer." } };
  }
  const note = "That was a note on your progress. Go on: call a tool, or give your final answer.";
  return { events: [event("model.corrected", { taskId, fault: "empty", note })] };
}

function correct(taskId: string, { message }: ModelError): NewEvent {
  const note = `Your last reply could not be used: ${message}\nTry again, and follow the tool's schema exactly.`;
  return event("model.corrected", { taskId, fault: "bad_generation", note });
}
