import { expect, it } from "vitest";
import { event } from "#contracts";
import { readNamed } from "./named-artifacts.ts";

const ref = (digit) => ({ sha256: digit.repeat(64), mediaType: "text/plain", bytes: 1 });

it("finds artifacts wherever an event's schema has one, and not in what only looks like one", async () => {
  const evidence = [{ kind: "file", uri: "file:a", summary: "", artifact: ref("3") }];
  const events = [
    event("message.received", { by: "ada", message: [{ type: "artifact", artifact: ref("1") }] }),
    event("tool.requested", { callId: "c", taskId: "t", tool: "x", origin: "model", arguments: ref("8") }),
    event("tool.finished", {
      files: { patch: ref("2") },
      evidence,
      facts: { file: ref("9") },
      output: undefined,
    }),
  ];
  const found = [];
  for await (const { sha256 } of readNamed(events, async () => undefined)) found.push(sha256[0]);
  expect(found).toEqual(["1", "2", "3"]);
});
