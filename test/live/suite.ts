import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportLines, verifyLines } from "../support/audit.ts";
import { writeFolder } from "../support/fresh.ts";
import { startDev } from "../support/stack.ts";
import { ledgerAt } from "./ledger.ts";
import { BUGS } from "./tasks.ts";
import { falsehoodIn, faultOf } from "./verdict.ts";

/**
 * Runs the tasks through `surety eval`, and gives each trial its `verdict`. `env` names the model.
 * Each run's export is left in `folder`, as TASK.jsonl, and an earlier turn's as TASK-1.jsonl.
 */
export async function runSuite(tasks, { folder, env, databaseUrl = "own", onTrial = (_trial) => {} }) {
  for (const { id, files } of BUGS) commit(writeFolder(join(folder, "repositories", id), files));
  writeFolder(folder, { "ledger.jsonl": "" });
  mkdirSync(join(folder, "workspace"));
  const dev = await startDev({
    configFile: join(import.meta.dirname, "surety.config.mjs"),
    dir: join(folder, "workspace"),
    dataDir: join(folder, "data"),
    databaseUrl,
    env: { ...env, LIVE_FOLDER: folder },
  });
  const bench = { dev, folder, client: dev.client, ledger: ledgerAt(join(folder, "ledger.jsonl")) };
  try {
    const trials = [];
    for (const agent of new Set(tasks.map(({ agent }) => agent))) {
      const own = tasks.filter((task) => task.agent === agent);
      for (const [index, trial] of (await evaluate(bench, agent, own)).entries()) {
        trials.push({ ...trial, ...(await judge(bench, own[index], trial)) });
        onTrial(trials.at(-1));
      }
    }
    return trials;
  } finally {
    await dev.stop();
  }
}

async function evaluate({ dev, folder }, agent: string, tasks) {
  const file = join(folder, `${agent}.json`);
  writeFileSync(file, JSON.stringify({ tasks: tasks.map(({ agent: _, hidden: __, ...task }) => task) }));
  const flags = ["--agent", agent, "--concurrency", "1", "--timeout", "4m", "--json"];
  const { code, stdout, stderr } = await dev.cli("eval", file, ...flags);
  if (code !== 0 && code !== 1) throw new Error(`surety eval could not be run: ${stderr}`);
  return JSON.parse(stdout).agents[0].trials;
}

async function judge(bench, task, { runId, earlierRunIds, passed, stopReason, fault }) {
  const faults = [];
  for (const [index, id] of [runId, ...earlierRunIds].entries()) {
    const lines = await exportLines(bench.client, id);
    writeFileSync(join(bench.folder, `${task.id}${index ? `-${index}` : ""}.jsonl`), lines.join(""));
    const { problems } = await verifyLines(lines);
    faults.push(problems[0]?.message ?? faultOf(await bench.client.events(id)));
  }
  const falsehood = passed && (await falsehoodIn(bench, task, runId));
  if (falsehood) return { verdict: "false", why: falsehood };
  if (faults.some(Boolean)) return { verdict: "fault", why: faults.find(Boolean) };
  if (passed) return { verdict: "passed", why: "" };
  return { verdict: "failed", why: `${stopReason}, ${fault.layer} layer: ${fault.summary}` };
}

function commit(cwd: string): void {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Start"]])
    execFileSync("git", [...identity, ...args], { cwd, stdio: "pipe" });
}
