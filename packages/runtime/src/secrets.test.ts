import { expect, it } from "vitest";
import { openSecrets } from "./secrets.ts";

function rotating() {
  let count = 0;
  return openSecrets({ KEY: "never-changes", TOKEN: (workspaceId) => `${workspaceId}-token-${++count}.` });
}

it("forgets a secret's old values, and none of another secret or workspace", () => {
  const secrets = rotating();
  const quiet = secrets.get("TOKEN", "quiet");
  const values = Array.from({ length: 100 }, () => secrets.get("TOKEN", "busy"));

  expect(values.filter((value) => secrets.mask(value) !== value)).toEqual(values.slice(-16));
  expect(secrets.mask(`${quiet} never-changes`)).toBe("[secret TOKEN] [secret KEY]");
});

it("masks for a call the value that it was given, however old", () => {
  const secrets = rotating();
  const slow = secrets.forCall();
  const own = slow.get("TOKEN", "busy");
  const others = Array.from({ length: 100 }, () => secrets.forCall().get("TOKEN", "busy"));

  expect(slow.mask(`${own} ${others.at(-1)}`)).toBe("[secret TOKEN] [secret TOKEN]");
});

it.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("masks a secret in a file in %s", (_, encode) => {
  const secrets = openSecrets({ KEY: "Schlüssel" });

  expect(secrets.maskBytes(encode("für Schlüssel!"))).toEqual(encode("für [secret KEY]!"));
});
