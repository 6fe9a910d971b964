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

it.each([
  ["wide.log", Buffer.from("\uFEFFgrün", "utf16le"), "text/plain"],
  ["old.csv", Buffer.from("grün", "latin1"), "text/plain"],
  ["new.ts", Buffer.from("grün"), "text/plain; charset=utf-8"],
  ["packed", Buffer.from([1, 0, 255]), "application/octet-stream"],
])("labels the attachment %s by its content", (name, content, mediaType) => {
  const attach = [join(writeFolder(freshFolder(), { [name]: content }), name)];

  expect(readRequest("Read it.", { attach }).attachments).toMatchObject([{ mediaType }]);
});
