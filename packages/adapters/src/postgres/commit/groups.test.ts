import { expect, it, vi } from "vitest";
import { script } from "../../store/contract/runs.fixture.ts";
import { freshStore, openForTest } from "../postgres.fixture.ts";

it("reports why a group failed, fails the commit that is to blame, and stores its neighbours", async () => {
  const { url, query } = await freshStore();
  await query("alter table runs add constraint no_rotten check (run_id <> 'rotten')");
  const logger = { warn: vi.fn() };
  const store = await openForTest({ url, logger });

  const results = await Promise.allSettled(["a", "rotten", "b"].map((runId) => script(store, runId).add()));
  expect(results).toMatchObject([
    { value: "committed" },
    { reason: { code: "23514" } },
    { value: "committed" },
  ]);
  expect(logger.warn.mock.calls).toMatchObject([
    [{ commits: 3, cause: expect.stringContaining("no_rotten") }, expect.any(String)],
  ]);
});
