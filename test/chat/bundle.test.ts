import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { expect, it } from "vitest";

it("keeps all of surety/client under 15 KB gzipped in a page", async () => {
  const input = fileURLToPath(new URL("../../dist/packages/client/src/index.js", import.meta.url));
  const rolldownOptions = { input, preserveEntrySignatures: "strict" };
  const { output } = await build({
    configFile: false,
    logLevel: "silent",
    build: { write: false, rolldownOptions },
  });
  const code = output.map((chunk) => chunk.code).join("");
  expect(code).toContain("createConversationClient");
  expect(gzipSync(code).length).toBeLessThan(15_000);
});
