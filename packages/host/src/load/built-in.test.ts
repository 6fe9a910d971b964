import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { DEFAULT_MODEL } from "#models";
import { assembleAgent, publishedFormOf } from "#runtime";
import { loadProject } from "./load.ts";

/* These only load the config. No request is sent. */

beforeEach(() => {
  for (const name of ["SURETY_MODEL", "SURETY_MODEL_API", "OPENAI_BASE_URL"]) vi.stubEnv(name, "");
});
afterEach(() => vi.unstubAllEnvs());

const encoding = async () => (await loadProject(undefined)).registry.models.get("main")?.encoding;

it("uses the default model over Responses, or the API that is set", async () => {
  expect(await encoding()).toMatchObject({ model: DEFAULT_MODEL, format: "openai-responses/1" });
  vi.stubEnv("SURETY_MODEL_API", " Chat\r");
  expect(await encoding()).toMatchObject({ format: "openai-chat/1" });
  vi.stubEnv("SURETY_MODEL_API", "completions");
  await expect(encoding()).rejects.toThrow("Set it to chat, responses or anthropic.");
});

it("takes over from the retired default that an agent pinned, and from no other model", async () => {
  const { config, registry } = await loadProject(undefined);
  const [coder] = (config.agents ?? []).map((agent) => publishedFormOf(assembleAgent(agent, registry)));
  const pinning = (main: string) =>
    coder && assembleAgent(coder.definition, registry, { ...coder.pins, models: { main } });

  expect(pinning("gpt-5")?.model.id).toBe(DEFAULT_MODEL);
  expect(() => pinning("another")).toThrow(/the model "another"/);
});
