import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** With no times from an earlier run, vitest takes small files last. These would then run on alone. */
const SMALL_BUT_SLOW = /\/(chaos|examples|tutorial)\.test\.ts$/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (SMALL_BUT_SLOW.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ["{packages,services}/*/src/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: ["test/support/servers.ts"],
    // The tests often wait on servers. More than six at once would use up the connections of their Postgres.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    // Files share a worker's loaded and compiled modules, so each test must undo what it stubs.
    isolate: false,
    sequence: { sequencer: SlowFirst },
    unstubEnvs: true,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Deleting the run's databases blocks vitest while its workers wait to be let go.
    teardownTimeout: 60_000,
  },
});
