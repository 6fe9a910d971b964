import { expect, it } from "vitest";
import { answers, DONE, errorOf, exchangeWith, finish, replyTo, streams, text } from "../provider.fixture.ts";

const overAllowance = (message: string) => ({ error: { code: "rate_limit_exceeded", message } });
const tooLong = (param: string) => ({ error: { code: "string_above_max_length", param } });
const openRouter = (metadata: object) => ({ error: { code: 402, message: "No", metadata } });

it.each([
  ["rate_limit", 402, openRouter({ reason: "in_flight_budget_exhausted" })],
  ["quota", 402, openRouter({ reason: "weight_exceeds_budget", limit_source: "openrouter_credits" })],
  ["quota", 403, openRouter({ limit_source: "openrouter_workspace_budget" })],
  ["quota", 429, { error: { code: "credit_balance_exhausted" } }],
  ["quota", 429, { error: { code: "api_key_spend_limit_exceeded" } }],
  ["content_filter", 400, { error: { code: "cyber_policy" } }],
  ["content_filter", 403, { error: { code: "misalignment_policy_violation" } }],
  ["context_length", 429, overAllowance("Too large on tokens per min (TPM): Limit 30000, Requested 45000.")],
  ["rate_limit", 429, overAllowance("On tokens per min (TPM): Limit 30000, Used 25000, Requested 14000.")],
  ["rate_limit", 429, overAllowance("On requests per min (RPM): Limit 3, Used 3, Requested 1.")],
  ["invalid_request", 413, overAllowance("On output tokens per minute (OTPM): Limit 1000, Requested 8192")],
  ["invalid_request", 400, tooLong("messages[2].tool_calls[0].id")],
  ["invalid_request", 400, tooLong("input[4].call_id")],
  ["context_length", 400, tooLong("input[5].output")],
  ["invalid_request", 403, { error: { code: "model_not_found" } }],
  ["rate_limit", 429, { error: { code: "rate_limit_exceeded" } }],
  [
    "rate_limit",
    429,
    [{ error: { code: 429, status: "RESOURCE_EXHAUSTED", message: "Check your billing." } }],
  ],
  ["quota", 429, { error: { code: "insufficient_quota" } }],
  ["quota", 402, { error: { code: "invalid_request_error", message: "No balance" } }],
  ["auth", 401, ""],
  ["auth", 400, [{ error: { status: "INVALID_ARGUMENT", message: "API key not valid." } }]],
  ["context_length", 400, { error: { code: "context_length_exceeded" } }],
  ["context_length", 400, { error: { code: 400, type: "exceed_context_size_error" } }],
  [
    "context_length",
    400,
    { object: "error", message: "This model's maximum context length is 4096 tokens." },
  ],
  ["context_length", 500, { error: { type: "server_error", message: "Context size has been exceeded." } }],
  ["context_length", 400, { error: { message: "However, the model's context length is only 8192 tokens." } }],
  ["context_length", 422, { error: "`inputs` tokens + `max_new_tokens` must be <= 4096." }],
  ["context_length", 413, "<html>Too large</html>"],
  ["content_filter", 400, { error: { code: "content_filter" } }],
  ["bad_generation", 400, { error: { type: "invalid_request_error", code: "tool_use_failed" } }],
  ["invalid_request", 404, { error: "no such model" }],
  ["invalid_request", 422, { detail: [{ msg: "Extra inputs are not permitted" }] }],
  ["invalid_request", 308, ""],
  ["unavailable", 408, ""],
  ["unavailable", 502, "<html>Bad gateway</html>"],
])("classes as %s a %i with %j, after one request", async (code, status, body) => {
  const exchange = await exchangeWith(answers(status, body));

  expect(errorOf(exchange)).toMatchObject({ code, status });
  expect(exchange.requests).toHaveLength(1);
});

it.each([
  ["content_filter", { error: { code: "bio_policy" } }],
  ["content_filter", { type: "error", code: "cyber_policy" }],
  ["invalid_request", { error: { code: "data_residency_mismatch" } }],
  ["invalid_request", { error: { code: "image_too_large" } }],
  ["context_length", overAllowance("On tokens per min (TPM): Limit 30,000, Requested 45,000.")],
  ["unavailable", { error: { code: 503, message: "Gone" } }],
  ["unavailable", { error: "the runner stopped" }],
  ["unavailable", "event: error\ndata: upstream reset\n\n"],
  ["invalid_request", { error: { code: "400", message: "No" } }],
  ["invalid_request", { error: { type: "invalid_request_error" } }],
  ["rate_limit", { choices: [{ delta: {}, error: { code: 429 } }] }],
  ["rate_limit", { type: "error", code: "rate_limit_exceeded" }],
  ["quota", { error: { code: "insufficient_quota" } }],
  ["bad_generation", { error: { type: "invalid_request_error", code: "tool_use_failed" } }],
])("classes as %s the event %j inside a 200 stream", async (code, event) => {
  expect(errorOf(await exchangeWith(streams(text("So far"), event, finish("stop"), DONE))).code).toBe(code);
});

it("finds an error in a whole reply with status 200", async () => {
  expect(errorOf(await exchangeWith(answers(200, { error: { code: 402 } }))).code).toBe("quota");
});

it("takes an empty error field for no error", async () => {
  const reply = await replyTo(
    { ...text("Fine"), error: null },
    { ...finish("stop"), error: { message: "", code: 0 } },
  );
  expect(reply.text).toBe("Fine");
});

it.each([
  [{ "retry-after": "7" }, 7000],
  [{ "retry-after": "0.5" }, 500],
  [{ "retry-after": "7", "retry-after-ms": "6200" }, 6200],
  [{ "retry-after": "Mon, 01 Jan 2001 00:00:00 GMT" }, 0],
  [{ "retry-after": "soon" }, undefined],
])("reads the delay in %j", async (headers, delayMs) => {
  expect(errorOf(await exchangeWith(answers(429, "", headers))).retryAfterMs).toBe(delayMs);
});

it("reads a delay given as a date, or in Gemini's details", async () => {
  const date = { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() };
  const details = [{ error: { code: 429, details: [{ retryDelay: "41s" }] } }];

  expect(errorOf(await exchangeWith(answers(503, "", date))).retryAfterMs).toBeGreaterThan(3_000_000);
  expect(errorOf(await exchangeWith(answers(429, details))).retryAfterMs).toBe(41_000);
});

it("tells an error in one bounded line, and keeps the whole body", async () => {
  const page = `\u001b[2JDown\n${"x".repeat(50_000)}`;
  const exchange = await exchangeWith(answers(500, page));

  expect(errorOf(exchange).message).toMatch(/^The provider answered 500: \[2JDown x{1,600}…$/);
  expect(exchange.raw?.text).toBe(page);
});

it("names the setting when a model takes tools only on Responses", async () => {
  const refusal = answers(400, {
    error: { message: "Function tools are not supported. Use /v1/responses." },
  });
  expect(errorOf(await exchangeWith(refusal)).message).toContain("SURETY_MODEL_API=responses");
});

it("names the setting when a model has no Responses", async () => {
  const refusal = answers(400, { error: { message: "This model is not supported by Responses API." } });
  expect(errorOf(await exchangeWith(refusal)).message).toContain("SURETY_MODEL_API=chat");
});
