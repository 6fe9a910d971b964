import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { medianOf, timed } from "../timing.mjs";
import { writerIn } from "../write.mjs";

const INSTALLED_FILES = 70_000;
const testOf = (name) => `require("node:test").test("${name}", () => {
  for (let turn = 0; turn < 1e9; turn++);
  require("node:assert").equal(require("../sum.js")(2, 3), 5);
});\n`;

/** The costliest round that passes: the change also adds a test, so the suite runs three times. */
export async function proof(stack, report) {
  const dir = join(stack.dataDir, "files");
  const write = writerIn(dir);
  for (let file = 0; file < INSTALLED_FILES; file++)
    write(`node_modules/p${file % 3500}/f${file}.js`, "// installed\n".repeat(300));
  write(".gitignore", "node_modules\n");
  write("sum.js", "module.exports = (a, b) => a - b;\n");
  write("test/sum.test.js", testOf("adds"));

  const contract = { acceptance: [{ id: "tests", check: { kind: "command", run: "node --test" } }] };
  const { runId } = await stack.client.submit({ request: "mend 1", agentId: "mender", contract });
  const { outcome, proof } = await stack.client.wait(runId);
  if (outcome !== "completed" || proof.layers.some(({ status }) => status !== "held"))
    throw new Error(`The run was not proved: ${outcome}, ${JSON.stringify(proof)}.`);

  const events = await stack.client.events(runId);
  const timeOf = (type) => events.find((event) => event.type === type).at / 1000;
  const suite = (await medianOf(3, () => timed(() => execFileSync("node", ["--test"], { cwd: dir })))) / 1000;
  const round = timeOf("validation.passed") - timeOf("validation.started");
  report("seconds for the suite alone", suite);
  report("seconds for a round of checks", round);
  report("that against three times the suite plus 2 s", round / (3 * suite + 2));
  report("seconds for the baseline, once a run", timeOf("baseline.recorded") - timeOf("baseline.requested"));
}
