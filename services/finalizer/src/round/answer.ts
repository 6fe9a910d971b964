import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { messageOf } from "#base";
import type { Agent, Artifact, JsonSchema, Verdict } from "#contracts";
import { textArtifact } from "#runtime";
import { clausesOf, outputSchemaOf, type RunState, type TaskState } from "#state";
import { subjectOf } from "./clauses.ts";
import { demand, type Ruling, rule, skip } from "./ruling.ts";

const PROTOCOL = demand("protocol", "@protocol", "Every call has its result, and the answer is complete");
const OUTPUT = demand("structure", "@output", "The answer fits the agent's output schema");

/** The protocol and structure layers, which look at the answer itself. */
export function examineAnswer(run: RunState, agent: Agent, task: TaskState) {
  const output = outputSchemaOf(run, agent, task);
  const schemas = [
    ...(output ? [{ subject: { ...OUTPUT, source: "agent" as const }, schema: output }] : []),
    ...clausesOf(run, task).flatMap((clause) =>
      clause.check.kind === "schema" ? { subject: subjectOf(clause), schema: clause.check.schema } : [],
    ),
  ];
  const { candidate } = task;
  const rulings: Ruling[] = [protocolOf(run, task)];
  const artifacts: Artifact[] = [];
  for (const { subject, schema } of schemas) {
    if (candidate === undefined) {
      rulings.push(skip(subject, "There is no answer."));
      continue;
    }
    const answer = (artifacts[0] ??= textArtifact(candidate));
    const evidence = {
      kind: "result",
      uri: `answer:${task.id}`,
      summary: "The answer",
      artifact: answer.ref,
    } as const;
    rulings.push(rule(subject, fit(candidate, schema), [evidence]));
  }
  return { rulings, artifacts };
}

function protocolOf(run: RunState, { id, candidate, outcome }: TaskState): Ruling {
  const open = run.calls.filter(({ taskId }) => taskId === id).length;
  if (open > 0) return rule(PROTOCOL, { passed: false, detail: `${open} calls have no result` });
  if (candidate === undefined)
    return rule(PROTOCOL, { passed: false, detail: "the run stopped without an answer" });
  return rule(PROTOCOL, { passed: true, detail: "no call is open" }, outcome?.result.evidence);
}

function fit(answer: string, schema: JsonSchema): Verdict {
  let fits: ValidateFunction;
  try {
    fits = compile(schema);
  } catch (error) {
    return { passed: false, broken: true, detail: `the schema is not valid: ${messageOf(error)}` };
  }
  try {
    if (fits(JSON.parse(answer))) return { passed: true, detail: "it fits" };
  } catch (error) {
    return { passed: false, detail: `it is not JSON: ${messageOf(error)}` };
  }
  const faults = (fits.errors ?? []).map(({ instancePath, message }) => `${instancePath || "it"} ${message}`);
  return { passed: false, detail: faults.slice(0, 10).join("; ") };
}

const compiled = new WeakMap<JsonSchema, ValidateFunction>();

/** Each schema gets a compiler of its own, so that one tenant's `$id` can't collide with another's. */
function compile(schema: JsonSchema): ValidateFunction {
  const { $schema: _, $async: __, ...rules } = schema;
  const fits =
    compiled.get(schema) ??
    new Ajv2020({ strict: false, allErrors: true, validateFormats: false }).compile(rules);
  compiled.set(schema, fits);
  return fits;
}
