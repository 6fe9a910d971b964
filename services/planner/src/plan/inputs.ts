import { isRecord } from "#base";
import type { Artifact, ToolResult } from "#contracts";
import { readJson } from "#models";
import { excerpt, readText, textArtifact } from "#runtime";
import { type TaskState, taskOf } from "#state";
import type { Job } from "../job.ts";
import { paragraphs, quote } from "../text/quote.ts";
import { charsWithin } from "../text/tokens.ts";

const LABEL_TOKENS = 60;

function dependenciesOf({ run, task }: Job): TaskState[] {
  return (task.spec?.dependsOn ?? []).map((id) => taskOf(run, id));
}

/** A task sees its dependencies' outputs, and nothing of how they came about. */
export function describeInputs(job: Job, room: number): { text: string; artifacts: Artifact[] } {
  const dependencies = dependenciesOf(job);
  const share = room / dependencies.length - LABEL_TOKENS;
  const describe = ({ id, candidate = "" }: TaskState, shown = candidate) =>
    quote(`The output of the earlier task "${id}":`, shown);
  const whole = paragraphs(...dependencies.map((dependency) => describe(dependency)));
  if (charsWithin(whole, room) === whole.length) return { text: whole, artifacts: [] };

  const artifact = textArtifact(whole);
  const cut = (text: string, tokens: number) => excerpt(text, charsWithin(text, tokens), artifact.ref.sha256);
  const each = dependencies.map((dependency) => describe(dependency, cut(dependency.candidate ?? "", share)));
  return { text: share > LABEL_TOKENS ? paragraphs(...each) : cut(whole, room), artifacts: [artifact] };
}

export async function wholeText({ runtime, run }: Job, { observation, output }: ToolResult): Promise<string> {
  return output ? readText(runtime.store.artifacts, run.workspaceId, output.sha256) : observation;
}

/** Puts a dependency's output wherever the arguments hold `{ "$output": id }`, or a field of it with `path`. */
export async function withInputs(job: Job, args: unknown): Promise<unknown> {
  if (Array.isArray(args)) return Promise.all(args.map((item) => withInputs(job, item)));
  if (!isRecord(args)) return args;
  const from = dependenciesOf(job).find(({ id }) => id === args.$output);
  if (!from) {
    const fields = Object.entries(args).map(async ([name, value]) => [name, await withInputs(job, value)]);
    return Object.fromEntries(await Promise.all(fields));
  }
  const text = from.outcome ? await wholeText(job, from.outcome.result) : (from.candidate ?? "");
  if (typeof args.path !== "string") return text;
  const json = readJson(text);
  const fieldOf = (inner: unknown, name: string) =>
    Object.hasOwn(Object(inner), name) ? Object(inner)[name] : null;
  return args.path.split(".").reduce(fieldOf, "value" in json ? json.value : null);
}
