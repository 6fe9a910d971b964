import { z } from "zod";
import { isRecord, MAX_NESTING, nestsDeeperThan, SuretyError } from "#base";
import type { Encoding, ModelCapabilities } from "#contracts";

/** Stored requests name these. A change to the bytes that one produces needs a new name beside it. */
export const FORMATS = { chat: "openai-chat/1", responses: "openai-responses/1" } as const;

/** Whose rules a server applies where Chat Completions servers disagree. */
export const Dialect = z.enum(["openai", "mistral", "gemini", "generic"]);
export type Dialect = z.infer<typeof Dialect>;

export type OpenAIEncoding = {
  format: (typeof FORMATS)[keyof typeof FORMATS];
  model: string;
  stream: boolean;
  dialect: Dialect;
  capabilities: ModelCapabilities;
  extraBody: Record<string, unknown>;
};

export function assertKnown(encoding: Encoding): asserts encoding is OpenAIEncoding {
  if (encoding.format === FORMATS.chat || encoding.format === FORMATS.responses) return;
  throw new SuretyError(
    "unknown_encoding",
    `The request format "${encoding.format}" is unknown. Use the version of Surety that made it, or a later one.`,
  );
}

type Fields = Record<string, unknown>;

/** Marks fields as this model's own. A fallback model would refuse them. */
export function toEcho({ format, model }: OpenAIEncoding, fields: Fields): { echo?: unknown } {
  const worthKeeping = Object.keys(fields).length > 0 && !nestsDeeperThan(MAX_NESTING, fields);
  return worthKeeping ? { echo: { format, model, fields } } : {};
}

export function fromEcho({ format, model }: OpenAIEncoding, echo: unknown): Fields | undefined {
  const isOwn = isRecord(echo) && echo.format === format && echo.model === model;
  return isOwn && isRecord(echo.fields) ? echo.fields : undefined;
}
