import { createRequire } from "node:module";

const { inFolder, record } = createRequire(import.meta.url)("./report.cjs");

const STATUSES = { pass: "passed", fail: "failed" };

function visit(task, file, titles) {
  const status = STATUSES[task.result?.state] ?? "skipped";
  const name = titles.join(" > ");
  if (!task.tasks) return record({ file, name, status });
  if (task.result?.errors?.length > 0) record({ file, name, status: "failed", group: true });
  // When a file or a suite fails, the tests in it are marked as skipped, though they were to run.
  const unreached = (inner) =>
    !inner.tasks && status === "failed" && task.result.errors && !STATUSES[inner.result?.state];
  for (const inner of task.tasks) if (!unreached(inner)) visit(inner, file, [...titles, inner.name]);
}

export default class Reporter {
  #hasEnded = false;

  /** Before Vitest 3. */
  onFinished(files = []) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    for (const file of files) visit(file, inFolder(file.filepath), []);
    record({ end: true });
  }

  onTestRunEnd(modules) {
    this.onFinished(modules.map(({ task }) => task));
  }
}
