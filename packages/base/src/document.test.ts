import { expect, it } from "vitest";
import { z } from "zod";
import { parseDocument } from "./document.ts";

const read = (content: string | Buffer, schema: z.ZodType = z.unknown()) =>
  parseDocument(schema, Buffer.from(content), "c.yaml");

const YAML = "# Rules\nurl: http://café/*a*/\ncontext:\n  rows: [1, true]\n";
const utf16 = Buffer.from(`\ufeff${YAML.replaceAll("\n", "\r\n")}`, "utf16le");

it.each([
  ["UTF-16LE", utf16],
  ["UTF-16BE", Buffer.from(utf16).swap16()],
  ["lone CRs", YAML.replaceAll("\n", "\r")],
  ["YAML in braces", "{url: http://café/*a*/, context: {rows: [1, true]}}"],
  [
    "JSON with comments",
    '// "Rules\n{"url": "http://café/*a*/", "context": { // why\n"rows": [/* a */ 1, true // b\n,]}}',
  ],
])("reads %s as a clean file", (_, content) => {
  expect(read(content)).toEqual({ url: "http://café/*a*/", context: { rows: [1, true] } });
});

it.each([
  ["protect:\n  - “test/**”", "curly quotes"],
  ["check:\n  run: ‘npm test’", "curly quotes"],
  ["check:\n  run: ! grep TODO a.js", "begins with !"],
  ["writeScope:\n  - !test/**", "begins with !"],
  ["protect:\n  - test/**\u00a0", "no-break space"],
  ["context:\n \u00a0rows: 1", "no-break space"],
  ["a: 1\narguments: {team:\u00a0billing}", "no-break space"],
  ["a: 1\nb:\u00a02\nc: 3", "no-break space"],
  ['{\n"rows": [1,\u00a0true]}', "no-break space"],
  ['{\n"rows": [1,\u00a0-1]}', "no-break space"],
  ["{rows: 1,\n// why\nteam: a}", "comment"],
])("names the line and the slip in %j", (text, slip) => {
  expect(() => read(text)).toThrow(new RegExp(`c\\.yaml.*[Ll]ine 2 has .*${slip}`));
});

it("names a no-break space that made a field the wrong type", () => {
  const schema = z.object({ budget: z.object({}) });
  expect(() => read("budget:\n  maxCostUsd:\u00a01", schema)).toThrow("Line 2 has a no-break space");
});

it("names a Markdown fence that was pasted along", () => {
  expect(() => read("```yaml\na: 1\n```\n")).toThrow("Take out the ``` lines");
});

it("names the line of a fault that follows a comment in JSON", () => {
  expect(() => read('/* a\nb */ {\n"n": "1"}', z.object({ n: z.number() }))).toThrow("See line 3.");
});

it.each([
  ["request: \u00a0Hello\n", { request: "\u00a0Hello" }],
  ["gates:\n  - npm test\u00a0\n", { gates: ["npm test\u00a0"] }],
  ["arguments: {“Total”: 1}\n", { arguments: { "“Total”": 1 } }],
  ["path: “Q1” notes “v2”\n", { path: "“Q1” notes “v2”" }],
  ["instructions: a\rb\n", { instructions: "a\rb" }],
])("takes %j for no slip", (text, data) => {
  expect(read(text)).toEqual(data);
});

it("takes prose, a tool's values and whatever is in quotes as typed", () => {
  expect(read('goal: “Hi”\u00a0\ufffd\nrun: "! “a”"\ngates: [echo “a”]\nresult: {path: “a”}')).toEqual({
    goal: "“Hi”\u00a0\ufffd",
    run: "! “a”",
    gates: ["echo “a”"],
    result: { path: "“a”" },
  });
});
