import { cpuMsPerStep } from "../cpu.mjs";
import { inParallel, medianOf, stepsPerSecond, timed, warmUp } from "../timing.mjs";

const KINDS = { plain: {}, streamed: { agentId: "streaming" }, "write tool": { tool: "write" } };
export const TABLE_BYTES = "select sum(pg_total_relation_size(relid)) from pg_stat_user_tables";

/** A step is one model request and one call that returns 1 KB. */
export async function steps(stack, report) {
  const msPerStep = (runs, kind) =>
    medianOf(runs, async () => (await timed(() => stack.run(kind))) / kind.steps);
  await warmUp(stack);
  for (const [name, kind] of Object.entries(KINDS)) {
    report(`steps a second at 64 runs, ${name}`, await medianOf(3, () => stepsPerSecond(stack, kind)));
    report(`ms a step for one run, ${name}`, await msPerStep(31, { ...kind, steps: 10 }));
  }
  const [short, long] = [await msPerStep(21, { steps: 20 }), await msPerStep(5, { steps: 200 })];
  report("ms a step in a 200-step run, against a 20-step run", long / short);
  const cpuAt = (width, runs) =>
    cpuMsPerStep(stack, runs * 10, () => inParallel(width, runs, () => stack.run({ steps: 10 })));
  report("ms of CPU a step at 64 runs", await cpuAt(64, 640));
  report("ms of CPU a step for one run", await cpuAt(1, 100));
}

export async function storage(stack, report) {
  for (const [name, kind] of Object.entries(KINDS)) {
    for (const steps of [20, 200]) {
      const before = await stack.ask(TABLE_BYTES);
      await inParallel(4, 2000 / steps, () => stack.run({ ...kind, steps }));
      report(
        `KB stored a step in ${steps}-step runs, ${name}`,
        ((await stack.ask(TABLE_BYTES)) - before) / 2000 / 1000,
      );
    }
  }
}
