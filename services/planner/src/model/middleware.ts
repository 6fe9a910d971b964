import type { z } from "zod";
import { describeIssues, messageOf } from "#base";
import {
  type Artifact,
  estimateTokens,
  type Middleware,
  type ModelReply,
  type PromptMessage,
} from "#contracts";
import { inTime, jsonArtifact } from "#runtime";
import type { MessageLink, Preamble } from "#state";
import { hookContext, type Job, SetupError } from "../job.ts";
import { tokensOf } from "../text/tokens.ts";
import type { Context } from "./exchange.ts";
import { PromptShape, ReplyShape } from "./shapes.ts";

/** Runs the `beforeModel` hooks, and stores what they changed, so that a replay needs none of them. */
export async function applyMiddleware(job: Job, preamble: Preamble, context: Context): Promise<Context> {
  const hooked = job.agent.middleware.filter((middleware) => middleware.beforeModel !== undefined);
  if (hooked.length === 0) return context;
  const prompt = await through(hooked, PromptShape, context.prompt, (middleware, prompt) =>
    inTime(job.runtime, () => middleware.beforeModel?.(prompt, hookContext(job))),
  );

  const { system, tools, output, messages } = prompt;
  const keepsMessages = JSON.stringify(messages) === JSON.stringify(context.prompt.messages);
  const changed = {
    ...preamble,
    system,
    tools,
    output,
    ...(!keepsMessages && { blocks: undefined, messages: [] }),
  };
  const stored = jsonArtifact(changed);
  const links = keepsMessages ? [] : chain(messages);
  const size = (of: typeof prompt) =>
    estimateTokens(of.system + JSON.stringify(of.tools)) + tokensOf(of.messages);
  const { manifest } = context;
  const last = job.task.manifest;
  return {
    ...context,
    prompt,
    manifest: {
      ...manifest,
      preamble: stored.ref.sha256,
      original: stored.ref.sha256 === manifest.preamble ? undefined : manifest.preamble,
      history: keepsMessages ? manifest.history : undefined,
      rewritten: links.at(-1)?.ref.sha256,
      included: { ...manifest.included, middleware: size(prompt) - size(context.prompt) },
    },
    artifacts: [
      ...context.artifacts,
      ...(stored.ref.sha256 === last?.preamble ? [] : [stored]),
      ...links.slice(links.findIndex(({ ref }) => ref.sha256 === last?.rewritten) + 1),
    ],
  };
}

/** Undefined where the agent has no `afterModel` hook. */
export function reviser(job: Job): ((reply: ModelReply) => Promise<ModelReply>) | undefined {
  const hooked = job.agent.middleware.filter((middleware) => middleware.afterModel !== undefined).reverse();
  if (hooked.length === 0) return undefined;
  return (reply) =>
    through(hooked, ReplyShape, reply, (middleware, reply) =>
      inTime(job.runtime, () => middleware.afterModel?.(reply, hookContext(job))),
    );
}

/** Each hook gets a copy, and what it returns is reduced to the JSON that the log will hold. */
async function through<Value>(
  hooked: Middleware[],
  shape: z.ZodType,
  first: Value,
  hook: (middleware: Middleware, value: Value) => Value | void | Promise<Value | void>,
): Promise<Value> {
  let value = first;
  for (const middleware of hooked) {
    try {
      value = JSON.parse(JSON.stringify((await hook(middleware, structuredClone(value))) ?? value));
    } catch (error) {
      throw new SetupError(`The middleware "${middleware.name}" failed: ${messageOf(error)}`);
    }
    const { error } = shape.safeParse(value, { reportInput: true });
    if (error) {
      throw new SetupError(
        `The middleware "${middleware.name}" must return a changed copy, or nothing: ${describeIssues(error.issues)}.`,
      );
    }
  }
  return value;
}

function chain(messages: PromptMessage[]): Artifact[] {
  const links: Artifact[] = [];
  for (const message of messages) {
    links.push(jsonArtifact({ previous: links.at(-1)?.ref.sha256, message } satisfies MessageLink));
  }
  return links;
}
