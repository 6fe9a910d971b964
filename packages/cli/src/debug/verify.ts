import { type Problem, type Verification, verify } from "#audit";
import { reportOf } from "../following/report.ts";
import { paint, print, printJson } from "../terminal.ts";
import { counted } from "../words.ts";
import { openExport } from "./records.ts";
import { rerun, rerunLines } from "./rerun.ts";

const MAX_PROBLEMS_SHOWN = 50;

export async function verifyFile(file: string, flags: { json?: boolean; rerun?: string }): Promise<void> {
  const archive = await openExport(file);
  const verification = await verify(archive);
  const dir = verification.verified ? flags.rerun : undefined;
  const again = dir === undefined ? undefined : await rerun(archive, dir);
  process.exitCode = verification.verified && again?.passed !== false ? 0 : 1;
  if (flags.json) return printJson({ ...verification, rerun: again });
  printVerification(file, verification);
  if (again) for (const line of [[], ...rerunLines(again, dir ?? "")]) print(...line);
}

function printVerification(file: string, verification: Verification): void {
  const { runId, verified, digest, checked, withheld, result, problems } = verification;
  // The verdicts of a record that is not sound would only mislead.
  if (!verified) {
    for (const problem of problems.slice(0, MAX_PROBLEMS_SHOWN))
      print(paint("bold", placeOf(problem)), problem.message);
    const rest = problems.length > MAX_PROBLEMS_SHOWN ? " --json lists them all." : "";
    return print(paint("red", "Not verified"), `: ${counted(problems.length, "problem")} in ${file}.${rest}`);
  }
  if (result)
    for (const line of reportOf(runId, result, (words) => `surety ${words}`).slice(1)) print(...line);
  else print(`Run ${runId} had not ended, so no clause is proved.`);
  if (result?.fork)
    print(
      `It is a fork of run ${result.fork.runId} at event ${result.fork.at}, with ${result.fork.tools} tools.`,
    );
  if (withheld.length > 0)
    print(
      `The definition of ${withheld.join(", ")} is left out. Only a published one is exported, and only with the operator's key.`,
    );
  const counts = [
    counted(checked.runs, "run"),
    counted(checked.events, "event"),
    counted(checked.requests, "model request"),
    counted(checked.artifacts, "artifact"),
  ];
  print();
  print(paint("green", "Verified"), `: ${counts.join(", ")}. Every hash and invariant holds.`);
  print(paint("dim", `Digest ${digest}`));
}

function placeOf({ line, runId, seq }: Problem): string {
  return runId === undefined ? `Line ${line}: ` : `Line ${line} (run ${runId}, event ${seq}): `;
}
