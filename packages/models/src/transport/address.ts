import type { OpenAI } from "openai";
import type { Settings } from "../options.ts";
import type { Address } from "./client.ts";

type OpenAISettings = Settings & { usesOpenAIVariables: boolean };

export function anthropicAddress({ baseURL, headers: own }: Settings): Address {
  // People write the base with /v1, as they do for other APIs.
  const base = baseURL.origin + baseURL.pathname.replace(/(\/v1)?\/?$/, "");
  return async ({ path }, key) => {
    const url = new URL(base + path);
    for (const [name, value] of baseURL.searchParams) url.searchParams.set(name, value);
    const headers = new Headers({ "content-type": "application/json", "anthropic-version": "2023-06-01" });
    if (key) headers.set("x-api-key", key);
    for (const [name, value] of Object.entries(own)) headers.set(name, value);
    return { url: url.href, headers };
  };
}

/** The `openai` client writes the URL and headers. It is loaded on first use, because only the planner needs it. */
export function openaiAddress(settings: OpenAISettings): Address {
  const hasOwnAuthorization = Object.keys(settings.headers).some((name) => /^authorization$/i.test(name));
  let client: Promise<OpenAI> | undefined;
  return async ({ method, path }, key) => {
    // Null removes a header that the client would add.
    const headers = {
      "content-type": "application/json",
      ...(!hasOwnAuthorization && { authorization: key ? `Bearer ${key}` : null }),
    };
    const { url, req } = await (await (client ??= createClient(settings))).buildRequest({
      method,
      path,
      headers,
    });
    return { url, headers: req.headers };
  };
}

async function createClient({
  baseURL,
  headers,
  timeoutMs,
  usesOpenAIVariables,
}: OpenAISettings): Promise<OpenAI> {
  const { OpenAI } = await import("openai");
  return new OpenAI({
    baseURL: baseURL.origin + baseURL.pathname,
    defaultQuery: Object.fromEntries(baseURL.searchParams),
    defaultHeaders: usesOpenAIVariables ? headers : { ...withoutVariableHeaders(), ...headers },
    // The client insists on a key here, but each request brings its own.
    apiKey: "set for each request",
    timeout: timeoutMs,
  });
}

/** Removes the headers that the client takes from OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS. */
function withoutVariableHeaders(): Record<string, null> {
  const custom = process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? [];
  const names = ["OpenAI-Organization", "OpenAI-Project", ...custom];
  return Object.fromEntries(names.map((name) => [name.trim(), null]));
}
