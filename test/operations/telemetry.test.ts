import { expect, it, onTestFinished, vi } from "vitest";
import { SERVICES } from "../../packages/host/src/index.ts";
import { validTraceparent } from "../../packages/runtime/src/index.ts";
import { providerName } from "../../packages/runtime/src/telemetry/gen-ai.ts";
import { call, say } from "../../packages/testing/src/index.ts";
import { refundTool } from "../support/refund.ts";
import { site } from "../support/site.ts";
import { startServices } from "./services.fixture.ts";

const [TRACE, SPAN] = ["4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"];
const usage = { inputTokens: 1000, outputTokens: 100, cachedTokens: 400 };

/** `main` hands the work to `clerk`, which refunds. */
const delegating = () => ({
  tools: [refundTool().tool],
  agents: [{ planning: { allowAgents: ["clerk"] } }, { id: "clerk", description: "Refunds." }],
  script: ({ user, step }) => {
    if (step > 0) return say("PRIVATE answer", { usage });
    return user.includes("as the clerk")
      ? call("refund", { orderId: "PRIVATE", cents: 1 }, { usage })
      : call("delegate", { agentId: "clerk", goal: "Refund it as the clerk." }, { usage });
  },
});

/** An OTLP endpoint on loopback, which the services of this test are pointed at. */
async function collectSpans() {
  const spans = [];
  const flat = (attributes) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  const { url, received } = await site((_, response) => {
    for (const { resource, scopeSpans } of JSON.parse(received.at(-1).body).resourceSpans) {
      const service = flat(resource.attributes)["service.name"];
      for (const span of scopeSpans[0].spans) spans.push({ ...span, service, ...flat(span.attributes) });
    }
    response.end("{}");
  });
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", url);
  onTestFinished(() => void vi.unstubAllEnvs());
  return spans;
}

async function runTraced({ gateway, client }, runId, traceparent?) {
  const headers = { authorization: "Bearer key", ...(traceparent && { traceparent }) };
  const body = JSON.stringify({ runId, request: "PRIVATE request" });
  await fetch(`${gateway.url}/v1/runs`, { method: "POST", headers, body });
  expect((await client.wait(runId)).outcome).toBe("completed");
}

it("makes one trace of a run and its child across all five services, under the caller's span", async () => {
  const spans = await collectSpans();
  const services = await startServices(delegating());
  await runTraced(services, "called", `00-${TRACE}-${SPAN}-01`);
  await runTraced(services, "alone");
  await runTraced(services, "unsampled", `00-${"1".repeat(32)}-${SPAN}-00`);
  await services.stopAll();

  const ours = spans.filter(({ traceId }) => traceId === TRACE);
  const named = (name) => ours.find((span) => span.name === name);
  const [root, child] = [named("invoke_agent main"), named("invoke_agent clerk")];
  expect(new Set(ours.map(({ service }) => service))).toEqual(
    new Set(SERVICES.map((name) => `surety-${name}`)),
  );
  expect([root.parentSpanId, child.parentSpanId]).toEqual([SPAN, root.spanId]);
  for (const span of ours.filter((span) => span !== root)) {
    const parent = [root, child].find(({ spanId }) => spanId === span.parentSpanId);
    expect(BigInt(span.startTimeUnixNano)).toBeGreaterThanOrEqual(BigInt(parent.startTimeUnixNano));
  }
  expect(named("execute_tool refund")).toMatchObject({
    service: "surety-executor",
    parentSpanId: child.spanId,
    "gen_ai.tool.name": "refund",
  });
  expect(ours.filter(({ name }) => name === "chat scripted")).toMatchObject(
    Array(4).fill({
      service: "surety-planner",
      "gen_ai.usage.input_tokens": 1000,
      "gen_ai.usage.output_tokens": 100,
    }),
  );

  const others = spans.filter(({ traceId }) => traceId !== TRACE);
  expect([others.length, new Set(others.map(({ traceId }) => traceId)).size]).toEqual([ours.length, 1]);
  expect(others.filter(({ parentSpanId }) => !parentSpanId)).toMatchObject([{ "surety.run.id": "alone" }]);
  expect(JSON.stringify(spans)).not.toContain("PRIVATE");
});

it("says once that the collector refuses its spans", async () => {
  const { url, received } = await site((_, response) => response.writeHead(404).end());
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", url);
  vi.stubEnv("OTEL_BSP_MAX_EXPORT_BATCH_SIZE", "1");
  onTestFinished(() => void vi.unstubAllEnvs());
  const services = await startServices(delegating());
  await runTraced(services, "r1");
  await services.stopAll();

  const warned = services.logs.filter(({ msg }) => msg.includes("reach the collector: Not Found"));
  expect(warned.map(({ name }) => name).sort()).toEqual([...SERVICES].sort());
  expect(received.length).toBeGreaterThan(SERVICES.length);
});

it("counts outcomes, tokens and cost once, and logs ids and nobody's text", async () => {
  const services = await startServices(delegating());
  await runTraced(services, "r1");
  const total = {};
  for (const name of SERVICES)
    for (const [sample, value] of Object.entries(await services[name].metrics()))
      total[sample] = (total[sample] ?? 0) + value;

  expect(total).toMatchObject({
    'surety_events_total{type="run.accepted"}': 2,
    'surety_runs_finished_total{agent="main",outcome="completed",stop_reason="validated"}': 1,
    'surety_run_duration_seconds_bucket{le="300",agent="main",outcome="completed"}': 1,
    'surety_model_request_duration_seconds_count{model="scripted",status="ok"}': 4,
    'surety_model_tokens_total{model="scripted",kind="input"}': 4000,
    'surety_model_tokens_total{model="scripted",kind="cached"}': 1600,
    'surety_model_cost_usd_total{model="scripted"}': expect.closeTo(
      (await services.client.wait("r1")).usage.costUsd,
      9,
    ),
    'surety_tool_attempt_duration_seconds_count{tool="refund",status="ok"}': 1,
    'surety_runs_unfinished{status="running"}': 0,
  });
  const ids = {
    workspaceId: "default",
    runId: expect.any(String),
    taskId: "@root",
    callId: expect.any(String),
  };
  expect(services.logs).toContainEqual(
    expect.objectContaining({ name: "executor", msg: "tool.started", ...ids }),
  );
  expect(services.logs).toContainEqual(
    expect.objectContaining({ msg: "run.finished", runId: "r1", outcome: "completed", level: 30 }),
  );
  expect(services.logs.filter(({ level }) => level > 30)).toEqual([]);
  expect(JSON.stringify(services.logs)).not.toContain("PRIVATE");
});

it.each([
  [`00-${TRACE}-${SPAN}-01`, true],
  [`01-${TRACE}-${SPAN}-01-later`, true],
  [`00-${TRACE}-${SPAN}-01-later`, false],
  [`ff-${TRACE}-${SPAN}-01`, false],
  [`00-${TRACE}-${"0".repeat(16)}-01`, false],
  [`00-${TRACE.toUpperCase()}-${SPAN}-01`, false],
  [7, false],
])("takes the traceparent %s for valid: %s", (given, isValid) => {
  expect(validTraceparent(given)).toBe(isValid ? `00-${TRACE}-${SPAN}-01` : undefined);
});

it.each([
  ["always_off", []],
  ["parentbased_always_off", ["asked"]],
  ["parentbased_traceidratio", ["alone", "asked"]],
  ["always_on", ["alone", "asked", "declined"]],
])("with the sampler %s traces %j", async (sampler, expected) => {
  const spans = await collectSpans();
  vi.stubEnv("OTEL_TRACES_SAMPLER", sampler);
  const services = await startServices({ tools: [], script: [say("Done.")] });
  await runTraced(services, "alone");
  await runTraced(services, "asked", `00-${TRACE}-${SPAN}-01`);
  await runTraced(services, "declined", `00-${TRACE}-${SPAN}-00`);
  await services.stopAll();
  expect([...new Set(spans.map((span) => span["surety.run.id"]))].toSorted()).toEqual(expected);
});

it.each([
  ["api.openai.com", "openai"],
  ["acme.openai.azure.com", "azure.ai.openai"],
  ["generativelanguage.googleapis.com", "gcp.gemini"],
  ["vertex.anthropic.messages", "gcp.vertex_ai"],
  ["127.0.0.1:8080", "_OTHER"],
])("names the provider %s as %s", (provider, name) => {
  expect(providerName(provider)).toBe(name);
});
