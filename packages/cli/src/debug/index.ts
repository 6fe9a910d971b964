import { type Command, InvalidArgumentError, Option } from "commander";
import { type AgentName, agentName, milliseconds, repeated, wholeNumber, withClientFlags } from "../flags.ts";

const position = wholeNumber(1, 999_999_999);

export function declareDebugging(program: Command): void {
  withClientFlags(program.command("replay <run|file>"))
    .description("show a run's state at any event, or a model request as it was sent")
    .option("--to <seq>", "the event to stop at (default: the last)", position)
    .addOption(new Option("--request <n>", "print the nth model request").argParser(position).conflicts("to"))
    .option("--child <run>", "this child of the run")
    .action(async (name, flags) => (await import("./replay.ts")).replay(name, flags));

  withClientFlags(program.command("fork <run>"))
    .description("branch a new run from an event, and follow it")
    .requiredOption("--at <seq>", "the last event to inherit", position)
    .option("--agent <id[@version]>", "go on with this agent (default: the run's own)", agentName)
    .addOption(
      new Option("--tools <mode>", "answer calls from the log, or carry them out")
        .choices(["recorded", "live"])
        .default("recorded"),
    )
    .option("--stubs <file>", "results to give in place of running tools, as YAML or JSON")
    .option("--detach", "only print the fork's id")
    .action(async (runId, flags) => (await import("./fork.ts")).fork(runId, flags));

  withClientFlags(program.command("diff <a> <b>"))
    .description("show where two runs, or exports, part")
    .action(async (a, b, flags) => (await import("./diff.ts")).diff(a, b, flags));

  withClientFlags(program.command("export <run>"))
    .description("write a run, with its children, agents and artifacts, as one JSON Lines file")
    .option("-o, --output <file>", "where to write it; - for standard output (default: RUN.jsonl)")
    .action(async (runId, flags) => (await import("./export.ts")).exportTo(runId, flags));

  program
    .command("verify <file>")
    .description("check an export's hashes and invariants, without a server")
    .option("--rerun <dir>", "also run its command checks on a copy of this folder, with its patch")
    .option("--json", "print JSON")
    .action(async (file, flags) => (await import("./verify.ts")).verifyFile(file, flags));

  const evals = withClientFlags(program.command("eval").argument("<file>"))
    .description("run a file of tasks against one or two agents, and gate on the result")
    .option("--agent <id[@version]>", "the agent; given twice, the baseline and then the candidate", upToTwo)
    .option("--repeat <number>", "runs of each task", wholeNumber(1, 100), 1)
    .option("--concurrency <number>", "runs at once", wholeNumber(1, 256), 4)
    .option("--timeout <time>", "each run's deadline (default: 10m)", milliseconds)
    .option("--min-pass <percent>", "the pass rate to reach", wholeNumber(0, 100), 100)
    .option("--min-route <percent>", "the route accuracy to reach", wholeNumber(0, 100), 100)
    .option("--share-folder", "let a task's runs see each other's files")
    .option("--junit <file>", "write a JUnit XML report")
    .option("--markdown <file>", "write a Markdown report")
    .option("--yes", "don't ask before tools that write really run")
    .action(async (file, flags) => (await import("./eval/command.ts")).evaluate(file, flags));

  withClientFlags(evals.command("add <run> <file>"))
    .description("append a task made from a run, with stubs from its results")
    .option("--id <id>", "the task's id (default: the run's)")
    .option("--must-ask <tool>", "expect its calls to be approved first (repeatable)", repeated)
    .option("--must-not-call <tool>", "expect no call of it (repeatable)", repeated)
    .option("--context", "keep the run's context, which may hold personal data")
    .action(async (run, file, flags) => (await import("./eval/add.ts")).addTask(run, file, flags));
}

function upToTwo(text: string, earlier: AgentName[] = []): AgentName[] {
  if (earlier.length === 2) throw new InvalidArgumentError("Give at most two agents.");
  return [...earlier, agentName(text)];
}
