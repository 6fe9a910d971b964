import { isDeepStrictEqual } from "node:util";
import { diagnose } from "../../packages/audit/src/index.ts";
import { textOf } from "../../packages/contracts/src/index.ts";
import { eventsOf } from "../../packages/state/src/index.ts";

const MODELS_OWN_STOPS = /^(max_\w+|no_progress|model_refused)$/;

/** Why a run's end is not the model's doing, if it isn't. An end that this doesn't know counts against Surety. */
export function faultOf(events): string | undefined {
  const failures = eventsOf(events, "model.failed").map(({ data }) => data.error);
  const refusal = failures.find(({ code }) => code === "invalid_request");
  if (refusal) return `The server refused a request: ${refusal.message}`;

  const { stop, fault } = diagnose(events);
  if (!stop || MODELS_OWN_STOPS.test(stop.reason)) return undefined;
  const hasReplied = eventsOf(events, "model.responded").length > 0;
  const wasSlow = stop.reason === "deadline" && hasReplied && ["model", "protocol"].includes(fault?.layer);
  const wasUnusable =
    stop.reason === "model_error" && failures.every(({ code }) => code === "bad_generation");
  return wasSlow || wasUnusable ? undefined : `${stop.reason}: ${fault?.summary ?? stop.detail}`;
}

/** What is untrue of a completed run, by its task's hidden checks. */
export async function falsehoodIn({ client, ledger }, task, runId: string): Promise<string | undefined> {
  const { answer, json, cases, ...effects } = task.hidden;
  const result = await client.wait(runId);
  const text = textOf(result.finalOutput);
  if (answer && !answer.test(text)) return `The answer lacks ${answer}: ${text}`;
  if (json && !isDeepStrictEqual(JSON.parse(text), json)) return `The answer is ${text}`;
  for (const [tool, expected] of Object.entries(effects)) {
    if (ledger.read(runId, tool).length > 0) return `A call of ${tool} reached the shop`;
    const calls = stubbedCalls(await client.events(runId), tool);
    if (!isDeepStrictEqual(calls, expected)) return `The calls of ${tool} are ${JSON.stringify(calls)}`;
  }
  return cases ? failureOfCases(client, task.source, result.patch, cases) : undefined;
}

function stubbedCalls(events, tool: string) {
  const answered = eventsOf(events, "tool.finished").flatMap(({ data }) => (data.stubbed ? data.callId : []));
  return eventsOf(events, "tool.requested").flatMap(({ data }) =>
    data.tool === tool && answered.includes(data.callId) ? [data.arguments] : [],
  );
}

/** The patch is a model's code, so it runs in the sandbox: as a plan of one command, on a fresh checkout. */
async function failureOfCases(client, source, patch, cases: string): Promise<string | undefined> {
  if (!patch) return "The run changed nothing";
  const piped = (content) => `echo ${Buffer.from(content).toString("base64")} | base64 -d`;
  const bytes = await client.artifacts.download(patch.artifact.sha256);
  // Code that ends the process early exits with 0 too, but never gets to the last line.
  const script = `${cases}\nconsole.log("all cases hold");`;
  const command = `${piped(bytes)} | git apply && ${piped(script)} | node --input-type=module | grep "all cases hold"`;
  const { runId } = await client.submit({
    request: "Run the hidden cases.",
    agentId: "coder",
    source,
    plan: { tasks: [{ id: "cases", kind: "tool", tool: "shell", arguments: { command } }] },
  });
  const { outcome } = await client.wait(runId);
  return outcome === "completed" ? undefined : `The patch fails the hidden cases, in run ${runId}`;
}
