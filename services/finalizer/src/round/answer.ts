import { type Agent, type Artifact, zodFor } from "#contracts";
import { type Runtime, textArtifact } from "#runtime";
import { clausesOf, outputSchemaOf, type RunState, type TaskState } from "#state";
import { subjectOf } from "./clauses.ts";
import { fit } from "./fit.ts";
import { demand, type Examined, type Ruling, rule, skip } from "./ruling.ts";

const PROTOCOL = demand("protocol", "@protocol", "Every call has its result, and the answer is complete");
export const OUTPUT = demand("structure", "@output", "The answer fits the agent's output schema");

/** The protocol and structure layers, which look at the answer itself. */
export async function examineAnswer(
  runtime: Runtime,
  run: RunState,
  agent: Agent,
  task: TaskState,
): Promise<Examined> {
  const rulings: Ruling[] = [protocolOf(run, task)];
  const artifacts: Artifact[] = [];
  let answer = task.candidate;
  for (const { subject, schema, zod } of schemasOf(run, agent, task)) {
    if (answer === undefined) {
      rulings.push(skip(subject, "There is no answer."));
      continue;
    }
    const fitted = await fit(runtime, answer, schema, zod);
    answer = fitted.answer;
    const artifact = textArtifact(answer);
    artifacts.push(artifact);
    const evidence = {
      kind: "result",
      uri: `answer:${task.id}`,
      summary: "The answer",
      artifact: artifact.ref,
    } as const;
    rulings.push(rule(subject, fitted.verdict, [evidence]));
  }
  return { rulings, artifacts, answer: answer === task.candidate ? undefined : answer };
}

function schemasOf(run: RunState, agent: Agent, task: TaskState) {
  const output = outputSchemaOf(run, agent, task);
  const ofClauses = clausesOf(run, task).flatMap((clause) => {
    if (clause.check.kind !== "schema") return [];
    const { schema } = clause.check;
    // An id that the caller had taken got its source in front.
    const zod =
      clause.source === "agent"
        ? zodFor(agent.definition, schema, clause.id.replace(/^(agent:)+/, ""))
        : undefined;
    return { subject: subjectOf(clause), schema, zod };
  });
  if (!output) return ofClauses;
  return [
    {
      subject: { ...OUTPUT, source: "agent" as const },
      schema: output,
      zod: zodFor(agent.definition, output),
    },
    ...ofClauses,
  ];
}

function protocolOf(run: RunState, { id, candidate, outcome }: TaskState): Ruling {
  const open = run.calls.filter(({ taskId }) => taskId === id).length;
  if (open > 0) return rule(PROTOCOL, { passed: false, detail: `${open} calls have no result` });
  if (candidate === undefined)
    return rule(PROTOCOL, { passed: false, detail: "the run stopped without an answer" });
  return rule(PROTOCOL, { passed: true, detail: "no call is open" }, outcome?.result.evidence);
}
