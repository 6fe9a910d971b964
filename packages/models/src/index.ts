export { type AiSdkModel, type AiSdkOptions, fromAiSdk } from "./ai-sdk.ts";
export { anthropic } from "./anthropic.ts";
export { formatOneEncoding } from "./encode/encoding.ts";
export { bodyFor, encodeRequest, encodingOf } from "./encode/request.ts";
export { withOfferedModels } from "./offered.ts";
export { openai } from "./openai.ts";
export type { AnthropicOptions, OpenAIOptions } from "./options.ts";
export { insideFence, readJson } from "./parse/json.ts";
export { DEFAULT_CLAUDE, DEFAULT_MODEL } from "./providers.ts";
