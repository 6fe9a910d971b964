import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";

const BUILT = new URL("../../../dist/packages/cli/src/signals.js", import.meta.url);

it("tells a caller that asks after the signal has come", () => {
  const program = `
    import { askedToEnd } from "${BUILT.href}";
    const first = askedToEnd();
    process.emit("SIGINT");
    await first;
    await askedToEnd();
    console.log("told");`;

  expect(String(execFileSync(process.execPath, ["--input-type=module", "--eval", program]))).toBe("told\n");
});
