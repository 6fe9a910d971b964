import { z } from "zod";
import { isRecord, MAX_NESTING, nestsDeeperThan } from "#base";
import type { Encoding, ModelCapabilities } from "#contracts";

/** Stored requests name these. A change to the bytes that one produces needs a new name or a new revision. */
export const FORMATS = { chat: "openai-chat/1", responses: "openai-responses/1" } as const;

/** Whose rules a server applies where Chat Completions servers disagree. */
export const Dialect = z.enum(["openai", "mistral", "mistral-template", "deepseek", "gemini", "generic"]);
export type Dialect = z.infer<typeof Dialect>;

export type OpenAIEncoding = {
  format: (typeof FORMATS)[keyof typeof FORMATS];
  /** From 2, other providers' call ids are replaced, commentary goes back, and Gemini gets its own schemas. */
  revision?: 2;
  /** Like `revision`, it is missing from the first release's requests and echoes. */
  host?: string;
  model: string;
  stream: boolean;
  dialect: Dialect;
  capabilities: ModelCapabilities;
  extraBody: Record<string, unknown>;
};

export function isOpenAIEncoding(encoding: Encoding): encoding is OpenAIEncoding {
  return encoding.format === FORMATS.chat || encoding.format === FORMATS.responses;
}

/** Who made a reply, and so may be sent its echo. */
export type Maker = { format: string; model: string; host?: string };

const FORMAT_ONE_DIALECTS: Partial<Record<Dialect, Dialect>> = {
  "mistral-template": "mistral",
  deepseek: "generic",
};

/** The nearest encoding that the first release knows, so that it rebuilds a request to the same bytes. */
export function formatOneEncoding(encoding: Encoding): Encoding | undefined {
  if (!isOpenAIEncoding(encoding)) return undefined;
  const { revision: _, host: __, ...known } = encoding;
  return { ...known, dialect: FORMAT_ONE_DIALECTS[known.dialect] ?? known.dialect };
}

type Fields = Record<string, unknown>;

/** Marks fields as those of this model at this host. Another would refuse them, or fail to decrypt them. */
export function ownEcho({ format, model, host }: Maker, fields: Fields = {}): unknown {
  return { format, model, host, fields };
}

export function toEcho(encoding: Maker, fields: Fields): { echo?: unknown } {
  const worthKeeping = Object.keys(fields).length > 0 && !nestsDeeperThan(MAX_NESTING, fields);
  return worthKeeping ? { echo: ownEcho(encoding, fields) } : {};
}

export function fromEcho({ format, model, host }: Maker, echo: unknown): Fields | undefined {
  if (!isRecord(echo) || !isRecord(echo.fields)) return undefined;
  const isSameHost = echo.host === host || echo.host === undefined || host === undefined;
  return echo.format === format && echo.model === model && isSameHost ? echo.fields : undefined;
}

/** Mistral's chat template has rules for call ids and the order of roles, whoever serves it. */
export function hasMistralTemplate({ dialect }: { dialect?: Dialect }): boolean {
  return dialect === "mistral" || dialect === "mistral-template";
}
