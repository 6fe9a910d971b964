import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inParallel, timed } from "../timing.mjs";

const SLOTS = 2;

function makeRepository({ env: { BENCH_REPOSITORY: cwd } }) {
  mkdirSync(cwd);
  const commit = "git -c user.name=Bench -c user.email=bench@example.com commit -qm Start";
  execFileSync("sh", ["-ec", `git init -q; echo node_modules > .gitignore; git add .; ${commit}`], { cwd });
}

/** From a run's acceptance to its first model request, where `setup` installs 70,000 files. */
export async function checkout(stack, report) {
  makeRepository(stack);
  async function secondsToStart() {
    const input = { request: "read 0", agentId: "coder", source: { repository: "installed" } };
    const { runId } = await stack.client.submit(input);
    if ((await stack.client.wait(runId)).outcome !== "completed") throw new Error(`Run ${runId} went wrong.`);
    const events = await stack.client.events(runId);
    return (events.find(({ type }) => type === "model.requested").at - events[0].at) / 1000;
  }
  report("seconds until the first run starts", await secondsToStart());
  await sleep(30_000);
  report("seconds until the second does, half a minute later", await secondsToStart());
  report("seconds until a third does, right after that", await secondsToStart());
}

/** Coding runs of three commands that each wait for 3 s, on executors that share no disk. */
export async function disks(stack, report) {
  makeRepository(stack);
  await stack.stop();
  stack.env.SURETY_POOLS = "unused";
  await stack.start();
  stack.env.SURETY_POOLS = "default";
  const serving = "select count(*) from surety.workers where 'executor-default' = any(mailboxes)";
  const run = () =>
    stack.run({ tool: "command", steps: 3, agentId: "coder", source: { repository: "bare" } });

  async function rateWith(count) {
    for (let has = await stack.ask(serving); has < count; has++)
      stack.launch(
        "serve",
        "executor",
        "--slots",
        String(SLOTS),
        "--data-dir",
        join(stack.dataDir, `disk-${has}`),
      );
    await stack.until(serving, count);
    await sleep(1_000);
    const width = 2 * SLOTS * count;
    const rate = (2 * width * 60_000) / (await timed(() => inParallel(width, 2 * width, run)));
    report(`runs a minute with ${count} × ${SLOTS} slots`, rate);
    return rate;
  }
  const one = await rateWith(1);
  report("throughput of 4 executors against 1", (await rateWith(4)) / one);
}
