import { medianOf, timed } from "../timing.mjs";

export async function start(stack, report) {
  await stack.run({ steps: 1 });
  const restart = () => stack.stop().then(() => timed(() => stack.start()));
  report(
    "seconds for surety dev, from an existing data folder to ready",
    (await medianOf(5, restart)) / 1000,
  );
}

/** Runs that wait for approval are taken up by processes that have never seen them, nor any other run. */
export async function resume(stack, report) {
  async function waiting(steps) {
    const { runId } = await stack.client.submit({ request: `read ${steps} gate` });
    for await (const { type, data } of stack.client.follow(runId)) {
      if (type === "approval.requested") return { runId, approvalId: data.approvalId };
    }
    const { unresolved } = await stack.client.wait(runId);
    throw new Error(`Run ${runId} ended without waiting: ${JSON.stringify(unresolved)}`);
  }

  /** From the approval to the tool's result: the gateway and the executor each load the run. */
  async function msToResume(steps) {
    const { runId, approvalId } = await waiting(steps);
    await stack.stop();
    await stack.start();
    await stack.client.whoami();
    const began = Date.now();
    await stack.client.decide(approvalId, { decision: "approve" });
    await stack.client.wait(runId);
    const events = await stack.client.events(runId, { after: steps * 5 });
    return events.findLast(({ type }) => type === "tool.finished").at - began;
  }

  report("ms to resume a run of 10 events on cold processes", await medianOf(3, () => msToResume(0)));
  report("ms to resume a run of 10,000 events on cold processes", await medianOf(3, () => msToResume(2000)));
}
