import type { z } from "zod";
import type { ModelReply, Prompt } from "./model.ts";
import { type ContextReader, parsingContext, type RunScope } from "./run-scope.ts";

export type MiddlewareContext<Context = unknown> = RunScope<Context> & { agentId: string; taskId: string };

export type ToolCall = { tool: string; arguments: unknown };

type Change<Value> = Value | void | Promise<Value | void>;

/**
 * Hooks around model requests and tool calls. A hook returns a changed copy, or nothing. `before` hooks
 * run in the order that the agent lists them, and may run more than once for one request or call;
 * `after` hooks run in reverse. What they return is what the log records. Each gets 60 s.
 */
interface Hooks<Context> {
  beforeModel?(prompt: Readonly<Prompt>, context: MiddlewareContext<Context>): Change<Prompt>;
  afterModel?(reply: Readonly<ModelReply>, context: MiddlewareContext<Context>): Change<ModelReply>;
  /** Runs before validation, policy and approval, so those see the changed arguments. */
  beforeTool?(
    call: ToolCall,
    context: MiddlewareContext<Context>,
  ): Change<{ arguments: unknown } | { deny: string }>;
  /** Changes the text that the model reads. */
  afterTool?(text: string, call: ToolCall, context: MiddlewareContext<Context>): Change<string>;
}

export const HOOKS = ["beforeModel", "afterModel", "beforeTool", "afterTool"] as const;

export interface Middleware<Context = unknown> extends ContextReader<Context>, Hooks<unknown> {}

/** `context` is what it needs of the run's context, as for a tool. */
export function defineMiddleware<Context = unknown, Given = Context>(
  middleware: { name: string; context?: z.ZodType<Context, Given> } & Hooks<Context>,
): Middleware<Given> {
  return Object.freeze({ ...parsingContext(middleware, HOOKS) }) as Middleware<Given>;
}

export type Passage = { source: string; text: string };

/** Finds passages for a task's context. It is asked once, before the task's first request. */
export type Retriever = (query: string, context: MiddlewareContext) => Passage[] | Promise<Passage[]>;

/** A SKILL.md folder. The model sees the description, and loads the rest when it needs it. */
export type Skill = {
  name: string;
  description: string;
  instructions: string;
  files: Record<string, string>;
};
