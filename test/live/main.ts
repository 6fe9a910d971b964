// npm run live [-- TASK…]: see docs/live.md.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brief, messageOf } from "../../packages/base/src/index.ts";
import { print } from "../../packages/cli/src/terminal.ts";
import { removeDataFolder } from "../../packages/stack/src/index.ts";
import { serveModel } from "./serve.ts";
import { runSuite } from "./suite.ts";
import { TASKS } from "./tasks.ts";

const VERDICTS = {
  passed: "Verified passes",
  failed: "Failed by the model",
  false: "False completions",
  fault: "Faults of Surety or its setup",
};

function chosenTasks(ids: string[]) {
  const known = TASKS.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown) throw new Error(`There is no task "${unknown}". The tasks are: ${known.join(", ")}.`);
  return TASKS.filter(({ id }) => ids.length === 0 || ids.includes(id));
}

/** The model that the environment names, with all of its settings. */
function namedModel() {
  const { OPENAI_BASE_URL, SURETY_MODEL } = process.env;
  if (!OPENAI_BASE_URL && !SURETY_MODEL) return undefined;
  if (!SURETY_MODEL) throw new Error("OPENAI_BASE_URL is set. Name its model in SURETY_MODEL, or unset it.");
  const settings = Object.entries(process.env).filter(([name]) => /^(OPENAI_|SURETY_MODEL)/.test(name));
  return { env: Object.fromEntries(settings), stop: async () => {} };
}

function printTrial({ taskId, verdict, why, usage, ms }) {
  const cost = `${String(usage.modelCalls).padStart(2)} requests ${(ms / 1000).toFixed(0).padStart(4)} s`;
  print(`${taskId.padEnd(11)} ${verdict.padEnd(7)} ${cost}  ${brief(why, 200)}`.trimEnd());
}

async function main() {
  const tasks = chosenTasks(process.argv.slice(2));
  const folder = mkdtempSync(join(tmpdir(), "surety-live-"));
  const { env, stop } = namedModel() ?? (await serveModel(join(folder, "llama.log")));
  print(`Model: ${env.SURETY_MODEL}`);
  const started = Date.now();
  const trials = await runSuite(tasks, { folder, env, onTrial: printTrial }).finally(async () => {
    await stop();
    removeDataFolder(join(folder, "data"));
  });

  const count = (verdict: string) => trials.filter((trial) => trial.verdict === verdict).length;
  print();
  for (const [verdict, title] of Object.entries(VERDICTS))
    print(`${title}: ${count(verdict)} of ${trials.length}`);
  print(
    `It took ${Math.round((Date.now() - started) / 1000)} s. To read a run: surety show ${folder}/TASK.jsonl`,
  );
  return count("false") + count("fault") === 0 ? 0 : 1;
}

process.exitCode = await main().catch((error) => {
  console.error(messageOf(error));
  return 2;
});
