import { createAnthropic } from "@ai-sdk/anthropic";
import { describe, it } from "vitest";
import { anthropic, fromAiSdk, openai } from "../packages/models/src/index.ts";
import { startScriptedModel, testModel } from "../packages/testing/src/index.ts";
import { ownModel } from "./support/models.ts";

const model = "claude-scripted";

describe.each(
  Object.entries({
    "Chat Completions": (baseURL) => openai({ model, baseURL }),
    Responses: (baseURL) => openai({ model, baseURL, api: "responses" }),
    Messages: (baseURL) => anthropic({ model, baseURL }),
    "the AI SDK": (baseURL) =>
      fromAiSdk(createAnthropic({ baseURL, apiKey: "key" })(model), { maxOutputTokens: 100 }),
    "a format of the user's own": ownModel,
  }),
)("%s, against a scripted provider", (_, modelAt) => {
  testModel(it, async (turn) => {
    const server = await startScriptedModel(() => turn);
    return { model: modelAt(server.url), close: server.close };
  });
});
