import { type Agent, type MessageBlock, type RunResult, textOf, zodFor } from "#contracts";

export type FinishedRun<Output = unknown> = Omit<RunResult, "output" | "finalOutput"> & {
  runId: string;
  finalOutput: (MessageBlock & { text?: string })[];
  /** All the text in `finalOutput`. */
  text: string;
  /** The answer of a completed run, as the agent's `output` schema parses it. */
  output?: Output;
};

export async function finishedRun(
  runId: string,
  result: RunResult,
  agent: string | Agent,
): Promise<FinishedRun> {
  const run = { runId, ...result, text: textOf(result.finalOutput) };
  if (typeof agent === "string" || !agent.definition.output || result.output === undefined) return run;
  // The log holds JSON. The schema's transforms, such as to a Date, make of it what its type says.
  const parsed = await zodFor(agent.definition, agent.definition.output)?.safeParseAsync(result.output);
  return parsed?.success ? { ...run, output: parsed.data } : run;
}
