import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, it } from "node:test";
import { createRunner } from "surety";

// The test runs in memory, and always on the scripted model.
delete process.env.SURETY_MODEL;
const { default: config } = await import("./surety.config.mjs");
const { scripted } = await import("./model.mjs");
after(() => scripted.close());

// The shell needs bubblewrap, on the PATH or in SURETY_BWRAP.
await it("has its cheat refused, and then fixes a copy of the sample", async (t) => {
  const dir = mkdtempSync(join(tmpdir(), "sample-"));
  cpSync(new URL("sample", import.meta.url), dir, { recursive: true });
  const runner = await createRunner({ config, dir });
  t.after(() => runner.close().then(() => rmSync(dir, { recursive: true })));

  const { outcome, usage, text } = await runner.run("coder", undefined, "A cent gets lost. Fix it.", {
    contract: { acceptance: [{ id: "tests", check: { kind: "command", run: "npm test" } }] },
  });
  assert.equal(outcome, "completed", text);
  assert.equal(usage.repairs, 1);
});
