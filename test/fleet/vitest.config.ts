import { defineConfig } from "vitest/config";

/** These tests need git's history and start many processes, so `npm test` leaves them out. */
export default defineConfig({
  test: {
    include: ["test/fleet/*.long.ts"],
    globalSetup: ["test/support/servers.ts"],
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
