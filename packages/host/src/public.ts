/* The entry point `surety`. */
export { z } from "zod";
export { SuretyError } from "#base";
export {
  AgentLoadError,
  AgentVersionError,
  defineConfig,
  defineMiddleware,
  defineTool,
  InMemoryAgentLoader,
  MissingRegistrationError,
  ToolConflictError,
  toolOutput,
  UnknownAgentError,
  waitForSignal,
} from "#contracts";
export type * from "#contracts/public";
export {
  type AiSdkModel,
  type AiSdkOptions,
  type AnthropicOptions,
  anthropic,
  DEFAULT_MODEL,
  fromAiSdk,
  type OpenAIOptions,
  openai,
} from "#models";
export { type AgentParts, createAgent, defineAgent } from "./agent.ts";
export type { FinishedRun } from "./runner/finished-run.ts";
export { createRunner, type Runner, type RunnerOptions } from "./runner/runner.ts";
