import { messageOf, SuretyError } from "#base";
import type { Settings } from "./options.ts";

/** The key for the next request. It is empty for a server that may need none, such as Ollama. */
export async function resolveKey(settings: Settings): Promise<string> {
  const { apiKey, model } = settings;
  if (typeof apiKey !== "function") return fixedKey(settings);
  let key: unknown;
  try {
    key = await apiKey();
  } catch (cause) {
    throw new SuretyError("model_key", `The apiKey function of "${model}" failed: ${messageOf(cause)}`, {
      cause,
    });
  }
  if (typeof key === "string" && key.trim()) return usable(key, model);
  throw new SuretyError("model_key", `The apiKey function of "${model}" gave no key. Check what it reads.`);
}

/** Throws now what the first request would. A function may be slow or costly, so it waits for that request. */
export function checkKey(settings: Settings): void {
  if (typeof settings.apiKey !== "function") fixedKey(settings);
}

function fixedKey({ apiKey, model, vendor, needsKey }: Settings): string {
  const key = usable(typeof apiKey === "string" ? apiKey : (process.env[`${vendor}_API_KEY`] ?? ""), model);
  if (key || !needsKey) return key;
  const remedy =
    apiKey === undefined
      ? `Set ${vendor}_API_KEY, or set ${vendor}_BASE_URL to a server that needs none`
      : `Its apiKey option is empty: give it one, or remove it and set ${vendor}_API_KEY`;
  throw new SuretyError("model_key", `The model "${model}" has no key. ${remedy}.`);
}

function usable(key: string, model: string): string {
  if (/^[ -~]*$/.test(key.trim())) return key.trim();
  throw new SuretyError(
    "model_key",
    `The key of "${model}" holds a line break or a non-ASCII character. Copy it again.`,
  );
}

/** Shorter values are placeholders such as "none", and hiding those would garble ordinary words. */
const MIN_SECRET_CHARS = 6;

/** Providers quote credentials in their errors, and errors are stored and shown. */
export function hideSecrets(text: string, key: string, { headers, baseURL }: Settings): string {
  const credentials = [...Object.entries(headers), ...baseURL.searchParams]
    .filter(([name]) => /auth|key|token|secret|cookie/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ""));
  return [key, ...credentials]
    .filter((secret) => secret.length >= MIN_SECRET_CHARS)
    .flatMap((secret) => [secret, secret.replaceAll("/", "\\/"), encodeURIComponent(secret)])
    .reduce((hidden, secret) => hidden.replaceAll(secret, "[hidden]"), text);
}
