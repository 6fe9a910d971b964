import { z } from "zod";
import { parseUserData } from "#base";
import { Dialect } from "./encode/encoding.ts";
import { apiOf, dialectOf, isAnthropic, isOpenAI } from "./providers.ts";

export type KeySource = string | (() => string | undefined | Promise<string | undefined>);

const OPENAI_URL = "https://api.openai.com/v1";
const ANTHROPIC_URL = "https://api.anthropic.com";
const URL_ADVICE = "give an http or https URL, such as http://localhost:11434/v1";
const OWN_FIELDS = ["model", "messages", "input", "instructions", "tools", "stream", "n"];

const Count = z.int().positive();
const Price = z.number().nonnegative();
/** A longer timer would fire at once. */
const Milliseconds = Count.max(2 ** 31 - 1);

const BaseUrl = z
  .url({ protocol: /^https?$/, error: URL_ADVICE, abort: true })
  .transform((url) => new URL(url))
  .refine((url) => !url.username && !url.password, "move the credentials to apiKey or headers")
  .refine(
    (url) => !/\/(chat\/completions|responses)\/?$/.test(url.pathname),
    "leave out the final /chat/completions or /responses",
  );

const Options = z.strictObject({
  /** The provider's name for the model. */
  model: z.string().trim().min(1, "give the provider's name for the model"),
  /** Retired models whose work this one takes over: agents that pinned one of these names use it. */
  replaces: z.array(z.string()).optional(),
  /** By default OPENAI_BASE_URL, or else OpenAI. */
  baseURL: BaseUrl.optional(),
  /** By default OPENAI_API_KEY, read on first use. A function is asked before each request. */
  apiKey: z
    .custom<KeySource>(
      (key) => typeof key === "string" || typeof key === "function",
      "give a string, or a function that returns one",
    )
    .optional(),
  /** By default Responses on OpenAI and Azure, and Chat Completions elsewhere. */
  api: z.enum(["chat", "responses"]).optional(),
  stream: z.boolean().default(true),
  /** By default told from the host and the model's name. */
  dialect: Dialect.optional(),
  capabilities: z
    .strictObject({
      tools: z.boolean(),
      structuredOutput: z.boolean(),
      jsonMode: z.boolean(),
      images: z.boolean(),
      documents: z.boolean(),
    })
    .partial()
    .optional(),
  contextWindow: Count.default(128_000),
  maxOutputTokens: Count.optional(),
  /** US dollars for a million tokens. */
  prices: z
    .strictObject({
      input: Price,
      output: Price,
      cachedInput: Price.optional(),
      cacheWrite: Price.optional(),
    })
    .optional(),
  limits: z
    .strictObject({ concurrency: Count, requestsPerMinute: Count, tokensPerMinute: Count })
    .partial()
    .optional(),
  /** How long an outage of the provider is waited out. By default an hour. */
  retry: z.strictObject({ forMs: z.int().nonnegative() }).optional(),
  /** The longest that one request may take. */
  timeoutMs: Milliseconds.default(600_000),
  /** The longest silence in a reply. */
  idleTimeoutMs: Milliseconds.default(120_000),
  /** A stream spends about 300 bytes on a token, so the default holds 200,000 of them. */
  maxReplyBytes: Count.default(64 * 2 ** 20),
  headers: z
    .record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/, "use printable ASCII on one line"))
    .default({}),
  /** More fields for every request, such as `temperature`. Null removes a field. */
  extraBody: z
    .record(z.string(), z.json())
    .refine(
      (fields) => !OWN_FIELDS.some((name) => name in fields),
      `leave out ${OWN_FIELDS.join(", ")}, which Surety sets`,
    )
    .default({}),
});

export type OpenAIOptions = z.input<typeof Options>;

const MessagesUrl = BaseUrl.refine(
  (url) => !/\/v1\/messages\/?$/.test(url.pathname),
  "leave out the final /v1/messages",
);

const MessagesOptions = Options.omit({ api: true, dialect: true }).extend({
  /** Without /v1. By default ANTHROPIC_BASE_URL, or else Anthropic. */
  baseURL: MessagesUrl.optional(),
  /** By default ANTHROPIC_API_KEY, read on first use. A function is asked before each request. */
  apiKey: Options.shape.apiKey,
  contextWindow: Count.default(200_000),
});
export type AnthropicOptions = z.input<typeof MessagesOptions>;

/** What describes a model, however it is reached. */
export const CommonOptions = Options.pick({
  replaces: true,
  capabilities: true,
  contextWindow: true,
  maxOutputTokens: true,
  prices: true,
  limits: true,
  retry: true,
  timeoutMs: true,
  idleTimeoutMs: true,
  maxReplyBytes: true,
});

export function commonFields(options: Omit<z.output<typeof CommonOptions>, "capabilities">) {
  const { replaces, contextWindow, maxOutputTokens, timeoutMs, prices, limits, retry } = options;
  return { replaces, contextWindow, maxOutputTokens, timeoutMs, prices, limits, retry };
}

/** A model behind HTTP, with every default filled in. `vendor` begins the names of its variables. */
export type Settings = ReturnType<typeof settleAnthropic>;

export function settleAnthropic(written: AnthropicOptions) {
  const options = parseUserData(MessagesOptions, written, "options for anthropic()");
  const baseURL =
    options.baseURL ??
    parseUserData(MessagesUrl, process.env.ANTHROPIC_BASE_URL || ANTHROPIC_URL, "ANTHROPIC_BASE_URL");
  // Other servers of this API have fewer of its parts.
  const isClaude = /claude/i.test(options.model);
  const {
    tools = true,
    images = true,
    structuredOutput = isClaude,
    documents = isClaude,
  } = options.capabilities ?? {};
  return {
    ...options,
    baseURL,
    capabilities: { tools, structuredOutput, jsonMode: false as boolean, images },
    documents,
    apiKey: keyIn(written),
    vendor: "ANTHROPIC",
    needsKey: isAnthropic(baseURL),
  };
}

/** `apiKey: process.env.UNSET` must not hand the vendor's key to another provider. */
function keyIn(written: { apiKey?: KeySource }): KeySource | undefined {
  return "apiKey" in written ? (written.apiKey ?? "") : undefined;
}

export function settleOpenAI(written: OpenAIOptions) {
  const options = parseUserData(Options, written, "options for openai()");
  const baseURL =
    options.baseURL ?? parseUserData(BaseUrl, process.env.OPENAI_BASE_URL || OPENAI_URL, "OPENAI_BASE_URL");
  const dialect = options.dialect ?? dialectOf(baseURL, options.model);
  const { tools = true, images = true, ...formats } = options.capabilities ?? {};
  // Most other servers enforce a format with a grammar, which leaves the model no way to call a tool.
  const isGpt = dialect === "openai";
  const { structuredOutput = isGpt, jsonMode = isGpt, documents = isGpt && images } = formats;
  return {
    ...options,
    baseURL,
    dialect,
    api: options.api ?? apiOf(baseURL, dialect, options.extraBody),
    capabilities: { tools, structuredOutput, jsonMode, images },
    documents,
    apiKey: keyIn(written),
    vendor: "OPENAI",
    needsKey: isOpenAI(baseURL),
    /** A provider with its own address and key has nothing to do with the account that OPENAI_* describe. */
    usesOpenAIVariables: !("apiKey" in written) || !options.baseURL || isOpenAI(baseURL),
  };
}
