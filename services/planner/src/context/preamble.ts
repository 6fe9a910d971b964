import { LRUCache } from "lru-cache";
import {
  type Artifact,
  type ContextManifest,
  type Encoding,
  estimateTokens,
  type Model,
  type PromptPart,
} from "#contracts";
import { jsonArtifact, readText } from "#runtime";
import { outputSchemaOf, type Preamble } from "#state";
import type { Job } from "../job.ts";
import { encodingFor } from "../model/choice.ts";
import { contractFor, instructionsFor, requestFor } from "./briefing.ts";
import { portableSchema } from "./portable-schema.ts";
import { paragraphs } from "./quote.ts";
import type { Section } from "./section.ts";
import { SOURCES } from "./sources.ts";
import { tokensOf, totalOf } from "./tokens.ts";
import { toolsFor } from "./tools.ts";

export type StoredPreamble = Pick<ContextManifest, "included" | "omitted"> & {
  preamble: Preamble;
  sha256: string;
  /** What is not stored yet. */
  artifacts: Artifact[];
};

/** By content, so an entry is never stale. */
const parsed = new LRUCache<string, Preamble>({ maxSize: 32 * 1024 * 1024 });

/**
 * All that precedes a task's history. It is built for the first step and read back for the others, so
 * every planner sends the same bytes. Only a change of encoding, or a window that proved smaller, renews it.
 */
export async function preambleFor(job: Job, model: Model, room: number): Promise<StoredPreamble> {
  const encoding = await encodingFor(job, model);
  const last = await lastPreamble(job);
  const hasSameEncoding = JSON.stringify(last?.preamble.encoding) === JSON.stringify(encoding);
  if (!last || !hasSameEncoding) return build(job, encoding, room);
  const mustShrink = job.task.failure?.error.code === "context_length" && totalOf(last.included) > room;
  return mustShrink ? build(job, encoding, room) : last;
}

async function lastPreamble({ runtime, run, task: { manifest } }: Job): Promise<StoredPreamble | undefined> {
  if (!manifest) return undefined;
  const sha256 = manifest.original ?? manifest.preamble;
  const preamble =
    parsed.get(sha256) ?? keep(sha256, await readText(runtime.store.artifacts, run.workspaceId, sha256));
  const { history: _, middleware: __, ...included } = manifest.included;
  return { preamble, sha256, included, omitted: manifest.omitted, artifacts: [] };
}

function keep(sha256: string, json: string): Preamble {
  const preamble: Preamble = JSON.parse(json);
  parsed.set(sha256, preamble, { size: json.length });
  return preamble;
}

async function build(job: Job, encoding: Encoding, room: number): Promise<StoredPreamble> {
  const tools = toolsFor(job).map((tool) => ({ ...tool, inputSchema: portableSchema(tool.inputSchema) }));
  const output = outputSchemaOf(job.run, job.agent, job.task);
  const sections = new Map<string, Section>([
    ["instructions", { system: await instructionsFor(job) }],
    ["contract", { system: contractFor(job) }],
    ["request", { parts: [{ type: "text", text: requestFor(job) }] }],
  ]);
  const included: Record<string, number> = { tools: estimateTokens(JSON.stringify([tools, output])) };
  for (const [name, section] of sections) included[name] = sizeOf(section);

  const omitted: Record<string, string> = {};
  for (const [name, source] of Object.entries(SOURCES)) {
    const section = await source(job, Math.max(0, room - totalOf(included)));
    sections.set(name, section);
    if (sizeOf(section) > 0) included[name] = sizeOf(section);
    if (section.omitted) omitted[name] = section.omitted;
  }

  const all = [...sections.values()];
  const stored = jsonArtifact({
    encoding,
    system: paragraphs(...all.map(({ system }) => system)),
    tools,
    output,
    messages: [...all.flatMap(({ messages = [] }) => messages), { role: "user", parts: joined(all) }],
  } satisfies Preamble);
  const { sha256 } = stored.ref;
  return {
    preamble: keep(sha256, Buffer.from(stored.content).toString()),
    sha256,
    included,
    omitted: Object.keys(omitted).length > 0 ? omitted : undefined,
    artifacts: [stored, ...all.flatMap(({ artifacts = [] }) => artifacts)],
  };
}

function sizeOf({ system = "", messages = [], parts = [] }: Section): number {
  return (
    estimateTokens(system) + tokensOf(parts.length > 0 ? [...messages, { role: "user", parts }] : messages)
  );
}

/** Texts that follow each other become one, since some servers take a list of parts only with an image. */
function joined(sections: Section[]): PromptPart[] {
  const parts: PromptPart[] = [];
  for (const part of sections.flatMap((section) => section.parts ?? [])) {
    const last = parts.at(-1);
    if (last?.type === "text" && part.type === "text") last.text = paragraphs(last.text, part.text);
    else parts.push({ ...part });
  }
  return parts;
}
