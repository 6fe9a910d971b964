import { SuretyError } from "#base";
import type { Encoding, Model, ModelCapabilities, Prompt } from "#contracts";
import { AI_SDK_FORMAT, type AiSdkEncoding, callOptions } from "./ai-sdk.ts";
import { fitToModel, withoutImages } from "./capabilities.ts";
import { chatBody } from "./chat.ts";
import { FORMATS, isOpenAIEncoding } from "./encoding.ts";
import { MESSAGES_FORMAT, type MessagesEncoding, messagesBody } from "./messages.ts";
import { responsesBody } from "./responses.ts";

/** Stands for any format of the user's own. Its requests are the Prompt itself, which needs no code to rebuild. */
const PROMPT_FORMAT = "prompt/1";

type PromptEncoding = { format: typeof PROMPT_FORMAT; for: Encoding; capabilities?: ModelCapabilities };

const OWN_FORMATS: string[] = [...Object.values(FORMATS), MESSAGES_FORMAT, AI_SDK_FORMAT];

/** What is stored with the model's requests. */
export function encodingOf({ encoding, capabilities }: Model): Encoding {
  return OWN_FORMATS.includes(encoding.format)
    ? encoding
    : { format: PROMPT_FORMAT, for: encoding, capabilities };
}

/** What the model's `send` is given for a request with this recorded body. */
export function bodyFor(model: Model, recorded: string): string {
  return model.encode && !OWN_FORMATS.includes(model.encoding.format)
    ? model.encode(JSON.parse(recorded))
    : recorded;
}

/** The exact body of a request. It depends on its arguments alone, so a stored request can be rebuilt. */
export function encodeRequest(encoding: Encoding, prompt: Prompt): string {
  const fields = Object.entries(fieldsOf(encoding, prompt)).filter(([, value]) => value != null);
  return withoutHalfCharacters(JSON.stringify(Object.fromEntries(fields)));
}

function fieldsOf(encoding: Encoding, prompt: Prompt): object {
  if (isOpenAIEncoding(encoding)) {
    const encode = encoding.format === FORMATS.chat ? chatBody : responsesBody;
    return { ...encode(encoding, fitToModel(encoding, prompt)), ...encoding.extraBody };
  }
  if (encoding.format === MESSAGES_FORMAT) return messagesBody(encoding as MessagesEncoding, prompt);
  if (encoding.format === AI_SDK_FORMAT) return callOptions(encoding as AiSdkEncoding, prompt);
  // In a fixed order, since a prompt that is rebuilt from the log may have another.
  if (encoding.format === PROMPT_FORMAT) {
    const { system, tools, output, maxOutputTokens, messages } = prompt;
    const isBlind = (encoding as PromptEncoding).capabilities?.images === false;
    return {
      system,
      tools,
      output,
      maxOutputTokens,
      messages: isBlind ? messages.map(withoutImages) : messages,
    };
  }
  throw new SuretyError(
    "unknown_encoding",
    `The request format "${encoding.format}" is unknown. Use the version of Surety that made it, or a later one.`,
  );
}

/** JSON.stringify escapes a surrogate only when it is alone, and providers refuse a body with one. */
function withoutHalfCharacters(json: string): string {
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\\\|(\\ud[89a-f]..)/g, (escape, half) => (half ? "\ufffd" : escape));
}
