import { createAnthropic } from "@ai-sdk/anthropic";
import { describe, expect, it, onTestFinished } from "vitest";
import {
  anthropic,
  createRunner,
  defineAgent,
  defineTool,
  fromAiSdk,
  openai,
  toolOutput,
  z,
} from "../packages/host/src/public.ts";
import { call, fail, say, startScriptedModel } from "../packages/testing/src/index.ts";
import { exportLines, verifyLines } from "./support/audit.ts";
import { ownModel, PNG, pdfWith } from "./support/models.ts";

const MAKERS = {
  openai: (baseURL, more) => openai({ model: "gpt-6-scripted", baseURL, ...more }),
  anthropic: (baseURL, more) => anthropic({ model: "claude-scripted", baseURL, ...more }),
  sdk: (baseURL, more) => fromAiSdk(createAnthropic({ baseURL, apiKey: "key" })("claude-sonnet-4-5"), more),
  own: ownModel,
};

const snap = defineTool({
  name: "snap",
  description: "Take a picture.",
  effect: "read",
  input: z.object({}),
  run(_, { store }) {
    const shot = (content) => ({
      kind: "screenshot",
      uri: "screen",
      summary: "A shot",
      artifact: store(content, { mediaType: "image/jpeg" }),
    });
    return toolOutput({ text: "Taken.", evidence: [shot(PNG), shot(Buffer.from("<html>"))] });
  },
});

async function scripted(script) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());
  return server;
}

/** The run's result, once its export has verified, which rebuilds each request. */
async function runOn(models, files = [], more) {
  const agent = defineAgent({ id: "main", instructions: "Do as asked.", tools: [snap], ...models });
  const { client, close } = await createRunner({ config: { agents: [agent] } });
  onTestFinished(close);
  const attachments = await Promise.all(
    files.map(([content, mediaType]) => client.artifacts.upload(content, { mediaType })),
  );
  const { runId } = await client.submit({ request: "Go.", attachments, ...more });
  const result = await client.wait(runId);
  expect((await verifyLines(await exportLines(client, runId))).problems).toEqual([]);
  return { ...result, request: (n) => client.request(runId, n) };
}

const pairs = Object.keys(MAKERS).flatMap((from) =>
  Object.keys(MAKERS).flatMap((to) => (from === to ? [] : [[from, to]])),
);

it.each(pairs)("falls back in mid-task from %s to %s, with the tool's picture", async (from, to) => {
  const [first, second] = await Promise.all([
    scripted([call("snap"), fail(401)]),
    scripted(() => say("Done.")),
  ]);
  const run = await runOn({ model: MAKERS[from](first.url), fallbackModel: MAKERS[to](second.url) });

  expect([run.outcome, second.refusals]).toEqual(["completed", []]);
  const [{ results, body }] = second.requests;
  expect([results, body.match(/image\/\w+/g)]).toEqual([["Taken."], ["image/png"]]);
  expect(body).toContain(PNG.toString("base64"));
  if (to === "openai" || to === "anthropic") expect(await run.request(3)).toBe(body);
});

describe("a PDF", () => {
  const pdf = pdfWith("Invoice 4471 is due");

  it.each(["openai", "anthropic", "sdk"])("goes whole to a model of %s that reads it", async (maker) => {
    const server = await scripted(["Read."]);
    await runOn({ model: MAKERS[maker](server.url) }, [[pdf, "application/pdf"]]);
    expect(server.requests[0].body).toContain(pdf.toString("base64"));
  });

  it("goes as text to another, and no file goes under a type that it isn't", async () => {
    const server = await scripted(["Read."]);
    const model = MAKERS.openai(server.url, { capabilities: { documents: false } });
    const files = [
      [pdf, "application/pdf"],
      [PNG, "image/gif"],
      ["<html>", "image/png"],
      ["%PDF-1.4 and no more", "application/pdf"],
    ];
    await runOn({ model }, files);

    const [{ user, body }] = server.requests;
    expect(user).toMatch(/Invoice 4471 is due.*bytes are not of its media type.*a PDF is damaged/s);
    expect(body.match(/data:[\w/]+;/g)).toEqual(["data:image/png;"]);
  });
});

it("keeps within maxCostUsd when all of the input is written to the cache", async () => {
  const server = await scripted(({ json }) => {
    const usage = { inputTokens: 1000, cacheWriteTokens: 1000, outputTokens: json.max_completion_tokens };
    return say("Done.", { usage });
  });
  const model = MAKERS.openai(server.url, { prices: { input: 1000, output: 1000 } });
  const { usage } = await runOn({ model }, [], { request: "Go.".repeat(1000), budget: { maxCostUsd: 2 } });
  expect(usage.costUsd).toBeCloseTo((1.25 * usage.cacheWriteTokens + usage.outputTokens) / 1000);
  expect(usage.costUsd).toBeLessThanOrEqual(2);
});
