import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { findStack } from "../../packages/stack/src/index.ts";
import { isRunning } from "../../packages/stack/src/stack.fixture.ts";
import { hold, say, startScriptedModel } from "../../packages/testing/src/index.ts";
import { BUGGY } from "../support/bug.ts";
import { freshFolder } from "../support/fresh.ts";
import { launch, startDev } from "../support/stack.ts";
import { repository } from "../support/world.ts";

const longTimeout = { timeout: 30_000 };
const gates = { Stay: hold(say("Stayed.")), Host: hold(say("Hosted.")), Guest: hold(say("Moved.")) };

let model;
let env;
beforeAll(async () => {
  model = await startScriptedModel(({ user }) => gates[/(Stay|Host|Guest) it\./.exec(user)[1]]);
  env = { OPENAI_BASE_URL: model.url };
});
afterAll(() => model.close());

it("a second `run` joins the first one's stack, and goes on when that ends", async () => {
  const dataDir = freshFolder();
  const place = { cwd: repository(BUGGY), env: { ...env, SURETY_DATA_DIR: dataDir } };
  const host = launch(["run", "Host it."], place);
  await gates.Host.reached;
  const guest = launch(["run", "Guest it."], place);
  await gates.Guest.reached;
  const { gateway } = (await findStack(dataDir)).pids;
  gates.Host.release();
  await expect.poll(() => isRunning(gateway), longTimeout).toBe(false);
  gates.Guest.release();
  expect(await host.ended).toMatchObject({ code: 0 });
  expect(await guest.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Moved.") });
});

it("when `dev` is killed its processes end too, and a `run` at work waits for it to be back", async () => {
  let dev = await startDev({ dir: repository(BUGGY), env });
  onTestFinished(() => dev.stop());
  const running = dev.launch("run", "Stay it.");
  await gates.Stay.reached;
  await dev.stop("SIGKILL");
  await expect.poll(() => Object.values(dev.pids).filter(isRunning), longTimeout).toEqual([]);

  await running.printed(/"surety dev" has stopped/);
  gates.Stay.release();
  dev = await startDev(dev.options);
  expect(await running.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Stayed.") });
});
