export { formatOneEncoding } from "./encode/encoding.ts";
export { encodeRequest } from "./encode/request.ts";
export { withOfferedModels } from "./offered.ts";
export { openai } from "./openai.ts";
export type { OpenAIOptions } from "./options.ts";
export { insideFence, readJson } from "./parse/json.ts";
export { DEFAULT_MODEL } from "./providers.ts";
