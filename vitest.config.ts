import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,services}/*/src/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: ["test/support/servers.ts"],
    // The tests often wait on servers. More than six at once would use up the connections of their Postgres.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    // Files share a worker's loaded and compiled modules, so each test must undo what it stubs.
    isolate: false,
    unstubEnvs: true,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
