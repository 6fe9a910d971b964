import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { storedEvent } from "../../packages/adapters/src/nats/bus.fixture.ts";
import { startScriptedModel } from "../../packages/testing/src/index.ts";
import { outsiderOn } from "../gateway/nats.fixture.ts";
import { freshFolder, startNats } from "../support/fresh.ts";
import { open } from "../support/nats.ts";
import { startDev, surety } from "../support/stack.ts";

/* These mount a small file system, which takes root. */

const DISK_MB = 32;
const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 50 });

function smallDisk() {
  const path = freshFolder();
  execFileSync("mount", ["-t", "tmpfs", "-o", `size=${DISK_MB}m`, "tmpfs", path]);
  onTestFinished(() => void execFileSync("umount", ["--lazy", path]));
  const filler = join(path, "filler");
  return {
    dataDir: join(path, "data"),
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc((DISK_MB + 1) * 2 ** 20))).toThrow(/ENOSPC/),
    free: () => rmSync(filler),
  };
}

it("a connection knows that a full disk has broken JetStream, also once there is room again", async () => {
  const { dataDir, fill, free } = smallDisk();
  const server = await startNats({ dataDir });
  onTestFinished(() => void process.kill(server.pid, "SIGKILL"));
  const { nats } = await open({ url: server.url });
  const publish = () => nats.publishEvents([[{ event: storedEvent(1), cloudEvent: Buffer.alloc(20_000) }]]);
  await publish();
  expect(await nats.hasStreams()).toBe(true);

  fill();
  await expect(publish()).rejects.toMatchObject({ code: "unavailable" });
  free();
  expect([nats.isConnected(), await nats.hasStreams()]).toEqual([true, false]);
});

it("`surety dev` works on a small disk, is not ready while that is full, and recovers by itself", async () => {
  const { dataDir, fill, free } = smallDisk();
  const model = await startScriptedModel(() => "Hello.");
  onTestFinished(() => model.close());
  const dev = await startDev({ dataDir, env: { OPENAI_BASE_URL: model.url } });
  onTestFinished(() => dev.stop());
  const readiness = async () => (await fetch(`${dev.url}/readyz`)).text();
  const outsider = await outsiderOn(dev.natsUrl, { maxReconnectAttempts: -1, reconnectTimeWait: 100 });
  const finished = async (runId) => {
    const feed = await outsider.read("SURETY_EVENTS");
    await eventually(() => feed.map((event) => event.natsSubject)).toContain(
      `surety.v1.events.default.${runId}.run.finished`,
    );
  };
  await dev.client.submit({ runId: "before", request: "Hi" });
  await finished("before");

  fill();
  await dev.client.submit({ runId: "during", request: "Hi. ".repeat(5000) });
  await eventually(readiness).toMatch(/^NATS/);
  await dev.printed(/NATS can't start, because the disk of .* is full/);

  free();
  await eventually(readiness).toBe("ready\n");
  await finished("during");
  await outsider.publish({ runId: "after", userId: "ann", request: "Hi" });
  await finished("after");
  for (const runId of ["during", "after"]) expect((await dev.client.wait(runId)).outcome).toBe("completed");
});

it("`surety dev` on a full disk says so", async () => {
  const { dataDir, fill } = smallDisk();
  fill();
  const env = { OPENAI_BASE_URL: "http://127.0.0.1:1/v1" };
  const { code, stderr } = await surety(["dev", "--port", "0", "--data-dir", dataDir], {
    cwd: freshFolder(),
    env,
  });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^.*the disk of .* is full.*--data-dir.\n$/)]);
});
