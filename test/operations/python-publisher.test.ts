import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { say } from "../../packages/testing/src/index.ts";
import { PYTHON } from "../support/programs.ts";
import { startWorld } from "../support/world.ts";

const it = test.runIf(PYTHON);

it("the Python example starts a run over NATS, and reads its result or its rejection", async () => {
  const world = await startWorld({ script: [say("已退款 ✓")] });
  const env = { ...process.env, NATS_URL: world.natsUrl };
  const publish = (...args) =>
    promisify(execFile)("python3", ["examples/python-publisher/publish.py", "default", ...args], {
      env,
      timeout: 50_000,
    });

  const { stdout } = await publish("order-7", "退款\r\nPING");
  expect(JSON.parse(stdout)).toEqual(await world.client.wait("order-7"));
  expect(JSON.parse(stdout)).toMatchObject({ outcome: "completed", finalOutput: [{ text: "已退款 ✓" }] });
  await expect(publish("order-8", " ")).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Rejected: .*"request"/),
  });
});
