import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { documents } from "../../services/gateway/src/documents/index.ts";
import { cloudEventOf } from "../../services/gateway/src/feed/cloud-event.ts";
import { ROUTES } from "../../services/gateway/src/routes/index.ts";
import { awaitingApproval, finished } from "./events.fixture.ts";
import { gatewayOn, gatewayWithRun } from "./gateway.fixture.ts";

const served = async ({ send }, path) => (await send(`GET ${path}`, { key: null })).body;
const newAjv = (options?) => new Ajv2020({ validateFormats: false, allowUnionTypes: true, ...options });

it("serves an OpenAPI document that its validator accepts, with every route", async () => {
  const document = await served(await gatewayOn(), "/v1/openapi.json");
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  const operations = Object.values(document.paths).flatMap((methods) => Object.values(methods));
  expect(new Set(operations.map(({ operationId }) => operationId))).toEqual(
    new Set(ROUTES.map(({ name }) => name)),
  );
});

it("describes names with patterns that other languages can read", async () => {
  const document = JSON.stringify(await served(await gatewayOn(), "/v1/openapi.json"));
  expect(document).toContain(JSON.stringify(String.raw`^[^\x00-\x1f\x7f-\x9f]*$`));
  expect(document).not.toMatch(/\\p\{/i);
});

it("answers as its OpenAPI document says", async () => {
  const gateway = await gatewayWithRun();
  await gateway.append("r1", awaitingApproval("r1", "c1"));
  await gateway.client.submit({ runId: "r2", request: "Hi" });
  await gateway.append("r2", [finished()]);
  await gateway.keyFor("default", "read");
  const { paths, components } = await served(gateway, "/v1/openapi.json");
  const ajv = newAjv({ strict: false });
  const values = { runId: "r2", seq: "1", agentId: "support" };

  const checked = [];
  for (const [template, { get }] of Object.entries(paths)) {
    const schema = get?.responses[200].content["application/json"]?.schema;
    const path = template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
    if (!schema || path.includes("undefined")) continue;
    const validate = ajv.compile({ ...schema, components });
    validate((await gateway.send(`GET ${path}`)).body);
    expect(validate.errors, path).toBeNull();
    checked.push(path);
  }
  expect(checked).toEqual(
    expect.arrayContaining(["/v1/runs", "/v1/runs/r2/events", "/v1/approvals", "/v1/agents"]),
  );
});

it("serves an AsyncAPI document that its parser accepts, with the public subjects", async () => {
  const { document, diagnostics } = await new Parser().parse(
    await served(await gatewayOn(), "/v1/asyncapi.json"),
  );
  const errorsAndWarnings = diagnostics.filter(({ severity }) => severity < 2);
  expect(errorsAndWarnings.map(({ message }) => message)).toEqual([]);
  expect(
    document
      .channels()
      .all()
      .map((channel) => channel.address()),
  ).toEqual([
    "surety.v1.input.{workspaceId}",
    "surety.v1.signal.{workspaceId}",
    "surety.v1.rejected.{workspaceId}",
    "surety.v1.events.{workspaceId}.{runId}.{type}",
  ]);
});

it("serves JSON Schemas that compile strictly, and tell real messages from wrong ones", async () => {
  const gateway = await gatewayWithRun();
  await gateway.append("r1", [...awaitingApproval("r1", "c1"), finished()]);
  const accepts = {};
  for (const path of Object.keys(documents).filter((path) => path.includes("/schemas/")))
    accepts[/(\w+)\.json/.exec(path)[1]] = newAjv().compile(await served(gateway, path));

  expect(accepts.RunInput({ request: "你好", userId: "安", budget: { maxTokens: 9 } })).toBe(true);
  for (const wrong of [{}, { request: "Hi", colour: 1 }, { request: "Hi", runId: "a.b" }])
    expect(accepts.RunInput(wrong)).toBe(false);
  expect(accepts.RunResult(finished().data.result)).toBe(true);
  for (const event of await gateway.client.events("r1")) {
    const published = JSON.parse(cloudEventOf({ ...event, json: JSON.stringify(event.data) }).toString());
    expect([accepts.Event(event), accepts.FeedEvent(published)]).toEqual([true, true]);
    expect(accepts.Event({ ...event, data: { colour: 1 } })).toBe(false);
  }
});

it("has every route in docs/http.md", () => {
  const manual = readFileSync(new URL("../../docs/http.md", import.meta.url), "utf8");
  const lines = ROUTES.map(({ method, path }) => `\`${method.toUpperCase()} ${path}\``);
  expect(lines.filter((line) => !manual.includes(line))).toEqual([]);
});
