import { join } from "node:path";
import { expect, it } from "vitest";
import { freshFolder, writeFolder } from "../../../test/support/fresh.ts";
import { readRequest } from "./request.ts";

it("makes a contract of --check and --protect", () => {
  expect(readRequest("Fix it.", { check: ["sh smoke.sh"], protect: ["smoke.sh"] }).input.contract).toEqual({
    acceptance: [{ id: "check-1", check: { kind: "command", run: "sh smoke.sh" } }],
    protect: ["smoke.sh"],
  });
});

it("reads --context as it is written, and refuses an id that would be rounded", () => {
  const read = (text) =>
    readRequest("Sort it.", { context: join(writeFolder(freshFolder(), { "c.yaml": text }), "c.yaml") });
  expect(read("ticket_id: T-1\npath: “A”\n").input.context).toEqual({ ticket_id: "T-1", path: "“A”" });
  expect(() => read("id: 12345678901234567891\n")).toThrow("Put it in quotes");
});

it.each([
  ["wide.log", Buffer.from("\uFEFFgrün", "utf16le"), "text/plain"],
  ["old.csv", Buffer.from("grün", "latin1"), "text/plain"],
  ["new.ts", Buffer.from("grün"), "text/plain; charset=utf-8"],
  ["packed", Buffer.from([1, 0, 255]), "application/octet-stream"],
])("labels the attachment %s by its content", (name, content, mediaType) => {
  const attach = [join(writeFolder(freshFolder(), { [name]: content }), name)];

  expect(readRequest("Read it.", { attach }).attachments).toMatchObject([{ mediaType }]);
});

it("takes the limits and terms of a job in CI", () => {
  const heldOut = writeFolder(freshFolder(), {
    "test/more.js": "more",
    ".git/HEAD": "",
    "a/__pycache__/b.pyc": "",
  });
  const flags = {
    check: ["a", "b"],
    failsFirst: true,
    maxCost: 2.5,
    heldOut,
    allowFindings: ["src/units.js"],
  };

  expect(readRequest("Fix it.", flags)).toMatchObject({
    input: {
      budget: { maxCostUsd: 2.5 },
      contract: {
        acceptance: [{ failsFirst: true }, { failsFirst: true }],
        audit: { allow: [{ path: "src/units.js" }] },
      },
    },
    heldOut: [{ path: "test/more.js", content: Buffer.from("more") }],
  });
});

it("refuses flags that would quietly check nothing", () => {
  expect(() => readRequest("Fix it.", { failsFirst: true })).toThrow("applies to each --check");
  expect(() => readRequest("Fix it.", { heldOut: freshFolder() })).toThrow("has no files");
});
