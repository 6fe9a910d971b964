import { defineConfig } from "vitest/config";

/** The whole suite of cheats and honest fixes. It needs every runner, and no server. */
export default defineConfig({
  test: { include: ["test/cheats/suite.test.ts"], env: { SURETY_ALL_CHEATS: "1" } },
});
