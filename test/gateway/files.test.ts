import { expect, it } from "vitest";
import { stringify } from "yaml";
import { parseDocument } from "../../packages/base/src/index.ts";
import { AgentDefinition, RunInput, SuccessContract } from "../../packages/contracts/src/index.ts";

const contract = {
  goal: "修复 the «login» page",
  writeScope: ["src/**"],
  acceptance: ["Тесты проходят", { id: "tests", check: { kind: "command", run: "npm ci\nnpm test" } }],
};
const agent = { id: "support", model: "main", instructions: "Help.\nمرحبا\n", budget: { maxTokens: 9 } };
const input = { request: "返金してください", userId: "安", contract };

const reversed = (data) => Object.fromEntries(Object.entries(data).reverse());
const asSaved = (data) =>
  [
    JSON.stringify(data, null, "\t"),
    stringify(reversed(data)),
    `# 注释\n---\n${stringify(data)}\n# The end\n`,
  ]
    .flatMap((text) => [text, text.replaceAll("\n", "\r\n")])
    .flatMap((text) => [text, `\ufeff${text}`]);

it.each([
  ["a contract", SuccessContract, contract],
  ["an agent", AgentDefinition, agent],
  ["an input", RunInput, input],
])("reads %s the same, however an editor saved it", (_, schema, data) => {
  for (const text of asSaved(data))
    expect(parseDocument(schema, Buffer.from(text), "file"), text).toEqual(data);
});

it.each([
  ["a key twice", Buffer.from("goal: a\ngoal: b"), /unique at line 2/],
  ["a key twice in JSON", Buffer.from('{"goal":"a","goal":"b"}'), /unique/],
  ["a key in two spellings", Buffer.from("writeScope: [a]\nwrite_scope: [b]"), /two spellings/],
  ["two documents", Buffer.from("goal: a\n---\ngoal: b"), /multiple documents/],
  ["Latin-1", Buffer.from("goal: café", "latin1"), /Save it as UTF-8/],
])("names the file and the cause for %s", (_, bytes, cause) => {
  const parse = () => parseDocument(SuccessContract, bytes, "contract.yaml");
  expect(parse).toThrow(cause);
  expect(parse).toThrow(/^.*contract\.yaml.*$/);
});
