// CPU time by process, as Linux counts it.
import { spawnSync } from "node:child_process";

const MS_A_TICK = 10;

/** Empty for a process that has just ended. */
const output = (command, ...args) => spawnSync(command, args, { encoding: "utf8" }).stdout;

/** With its children, both those that live and those that have ended. */
function msOf(pid) {
  const ticks = output("cat", `/proc/${pid}/stat`).split(") ").at(-1).split(" ").slice(11, 15);
  const children = output("pgrep", "-P", pid).match(/\d+/g) ?? [];
  return [...ticks.map((count) => count * MS_A_TICK), ...children.map(msOf)].reduce((sum, ms) => sum + ms, 0);
}

/** What each of the stack's processes spends on one of the `steps` that `work` takes. */
export async function cpuMsPerStep(stack, steps, work) {
  const pids = Object.entries({ ...stack.pids, model: stack.model.pid });
  const before = pids.map(([, pid]) => msOf(pid));
  await work();
  return Object.fromEntries(
    pids.map(([name, pid], index) => [name, Number(((msOf(pid) - before[index]) / steps).toFixed(2))]),
  );
}
