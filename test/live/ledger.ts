import { appendFileSync, readFileSync } from "node:fs";

/** What happened in each run, as the shop saw it. It is a file, since several processes write and read it. */
export function ledgerAt(file: string) {
  return {
    add: (runId: string, kind: string, value: unknown) =>
      appendFileSync(file, `${JSON.stringify({ runId, kind, value })}\n`),
    read: (runId: string, kind: string) =>
      readFileSync(file, "utf8")
        .split("\n")
        .flatMap((line) => (line ? JSON.parse(line) : []))
        .filter((entry) => entry.runId === runId && entry.kind === kind)
        .map(({ value }) => value),
  };
}
