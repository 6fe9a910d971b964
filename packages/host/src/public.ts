/* The entry point `surety`. */
export { z } from "zod";
export { SuretyError } from "#base";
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
  waitForSignal,
} from "#contracts";
export type * from "#contracts/public";
export { DEFAULT_MODEL, type OpenAIOptions, openai } from "#models";
export { type AgentParts, createAgent } from "./agent.ts";
export { createRunner, type FinishedRun, type Runner, type RunnerOptions } from "./runner/runner.ts";
