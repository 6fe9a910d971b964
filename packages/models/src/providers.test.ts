import { expect, it } from "vitest";
import { DEFAULT_MODEL, openai } from "./index.ts";
import { bodyFor } from "./provider.fixture.ts";

/* These only build models. No request is sent. */

it.each([
  ["https://api.openai.com/v1", DEFAULT_MODEL, "responses", "openai"],
  ["https://eu.api.openai.com/v1", "ft:mine", "responses", "openai"],
  ["https://a.openai.azure.com/openai/v1", "prod", "responses", "openai"],
  ["https://a.services.ai.azure.com/openai/v1", "prod", "responses", "openai"],
  ["https://a.cognitiveservices.azure.com/openai/v1", "prod", "responses", "openai"],
  ["https://a.openai.azure.com/openai/deployments/prod?api-version=1", "prod", "chat", "openai"],
  ["https://a.services.ai.azure.com/models", "prod", "chat", "openai"],
  ["https://a.services.ai.azure.com/openai/v1", "Mistral-Large-3", "chat", "mistral"],
  ["https://a.eastus2.models.ai.azure.com/v1", "Mistral-Large-3", "chat", "mistral"],
  ["https://a.services.ai.azure.com/openai/v1", "Llama-4-Maverick", "chat", "generic"],
  ["https://a.openai.azure.com/openai/v1", "grok-4", "chat", "generic"],
  ["https://a.openai.azure.com/openai/v1", "main-delphi", "responses", "openai"],
  ["https://api.mistral.ai/v1", "any", "chat", "mistral"],
  ["http://localhost:11434/v1", "devstral:24b", "chat", "mistral-template"],
  ["https://api.deepseek.com", "any", "chat", "deepseek"],
  ["https://api.moonshot.ai/v1", "any", "chat", "deepseek"],
  ["http://localhost:4000/v1", "deepseek-flash", "chat", "deepseek"],
  ["http://localhost:4000/v1", DEFAULT_MODEL, "chat", "openai"],
  ["https://api.openai.com.example/v1", "any", "chat", "generic"],
])("speaks to %s about %s over %s, in the dialect %s", (baseURL, model, api, dialect) => {
  expect(openai({ baseURL, model }).encoding).toMatchObject({ format: `openai-${api}/1`, dialect });
});

it.each([{ api: "chat" as const }, { extraBody: { reasoning_effort: "none" } }])(
  "stays on Chat Completions at OpenAI with %j",
  (options) => {
    const { encoding } = openai({ baseURL: "https://api.openai.com/v1", model: DEFAULT_MODEL, ...options });
    expect(encoding.format).toBe("openai-chat/1");
  },
);

it("asks for usage from a Mistral model that another server runs", () => {
  expect(bodyFor({ model: "mistralai/Devstral-Small" }).stream_options).toEqual({ include_usage: true });
  expect(bodyFor({ baseURL: "https://api.mistral.ai/v1" })).not.toHaveProperty("stream_options");
});

it.each([
  [DEFAULT_MODEL, true],
  ["openai/gpt-6-luna", true],
  ["gpt-5.3-chat-latest", false],
  ["gpt-4o", false],
])("knows whether %s reasons", (model, reasons) => {
  expect(openai({ baseURL: "http://localhost/v1", model }).reasons).toBe(reasons);
});
