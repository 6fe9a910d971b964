/* The entry point `surety`. */
export { z } from "zod";
export type * from "#base";
export { SuretyError } from "#base";
export type * from "#contracts";
export {
  AgentLoadError,
  AgentVersionError,
  defineAgent,
  defineConfig,
  defineMiddleware,
  defineTool,
  InMemoryAgentLoader,
  MissingRegistrationError,
  ToolConflictError,
  toolOutput,
  UnknownAgentError,
} from "#contracts";
export { DEFAULT_MODEL, type OpenAIOptions, openai } from "#models";
export { type AgentParts, createAgent } from "./agent.ts";
export { createRunner, type FinishedRun, type Runner, type RunnerOptions } from "./runner/runner.ts";
