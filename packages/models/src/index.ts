export { encodeRequest } from "./encode/request.ts";
export { openai } from "./openai.ts";
export type { OpenAIOptions } from "./options.ts";
export { insideFence, readJson } from "./parse/json.ts";
