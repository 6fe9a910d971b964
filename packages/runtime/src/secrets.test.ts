import { expect, it, onTestFinished, vi } from "vitest";
import { systemClock } from "./ports/index.ts";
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

it("fetches the named secrets, or else the async ones, and keeps a failure for whoever asks", async () => {
  const asked = [];
  const secrets = openSecrets({
    VAULT: async () => `vault-value-${asked.push("VAULT")}`,
    PROMISED: () => Promise.resolve(`promised-${asked.push("PROMISED")}`),
    BROKEN: async () => Promise.reject(new Error("Sealed")),
  });
  const [unnamed, named] = [secrets.forCall(), secrets.forCall()];
  await unnamed.fetch({ clock: systemClock }, "acme");
  await named.fetch({ clock: systemClock }, "acme", ["PROMISED"]);

  expect(asked).toEqual(["VAULT", "PROMISED"]);
  expect([unnamed.get("VAULT", "acme"), named.get("PROMISED", "acme")]).toEqual([
    "vault-value-1",
    "promised-2",
  ]);
  expect(() => unnamed.get("BROKEN", "acme")).toThrow('"BROKEN" could not be fetched: Sealed');
});

it("gives up on a secret's function at the time limit", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const secrets = openSecrets({ KEY: async () => new Promise(() => {}) }).forCall();
  await Promise.all([secrets.fetch({ clock: systemClock }, "acme"), vi.advanceTimersByTimeAsync(61_000)]);

  expect(() => secrets.get("KEY", "acme")).toThrow("no answer within 60 s");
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
