import type { RunScope } from "./application.ts";
import type { ModelReply, Prompt } from "./model.ts";

export type MiddlewareContext = RunScope & { agentId: string; taskId: string };

export type ToolCall = { tool: string; arguments: unknown };

type Change<Value> = Value | void | Promise<Value | void>;

/**
 * Hooks around model requests and tool calls. A hook returns a changed copy, or nothing. `before` hooks
 * run in the order that the agent lists them, and may run more than once for one request or call;
 * `after` hooks run in reverse. What they return is what the log records. Each gets 60 s.
 */
export interface Middleware {
  readonly name: string;
  beforeModel?(prompt: Readonly<Prompt>, context: MiddlewareContext): Change<Prompt>;
  afterModel?(reply: Readonly<ModelReply>, context: MiddlewareContext): Change<ModelReply>;
  /** Runs before validation, policy and approval, so those see the changed arguments. */
  beforeTool?(call: ToolCall, context: MiddlewareContext): Change<{ arguments: unknown } | { deny: string }>;
  /** Changes the text that the model reads. */
  afterTool?(text: string, call: ToolCall, context: MiddlewareContext): Change<string>;
}

export function defineMiddleware(middleware: Middleware): Middleware {
  return Object.freeze({ ...middleware });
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
