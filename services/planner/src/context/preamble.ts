import { LRUCache } from "lru-cache";
import {
  type Artifact,
  type ContextManifest,
  type Encoding,
  estimateTokens,
  type Model,
  type Prompt,
  type PromptPart,
} from "#contracts";
import { jsonArtifact, readText } from "#runtime";
import { openingOf, outputSchemaOf, type Preamble } from "#state";
import type { Job } from "../job.ts";
import { encodingFor } from "../model/choice.ts";
import { paragraphs } from "../text/quote.ts";
import { tokensOf, totalOf } from "../text/tokens.ts";
import { contractFor, instructionsFor, requestFor } from "./briefing.ts";
import { portableSchema } from "./portable-schema.ts";
import type { Section } from "./section.ts";
import { SOURCES } from "./sources.ts";
import { toolsFor } from "./tools.ts";

/** A preamble as it is stored, and the start of the prompt that it stands for. */
type Parsed = { preamble: Preamble; opening: Prompt };

export type StoredPreamble = Parsed &
  Pick<ContextManifest, "included" | "omitted"> & {
    sha256: string;
    /** What is not stored yet. */
    artifacts: Artifact[];
  };

/** By content, so an entry is never stale. */
const parsed = new LRUCache<string, Parsed>({ maxSize: 32 * 1024 * 1024 });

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
  const known = await parse(sha256, (part) => readText(runtime.store.artifacts, run.workspaceId, part));
  const { history: _, middleware: __, ...included } = manifest.included;
  return { ...known, sha256, included, omitted: manifest.omitted, artifacts: [] };
}

async function parse(sha256: string, read: (sha256: string) => Promise<string>): Promise<Parsed> {
  const known = parsed.get(sha256);
  if (known) return known;
  let size = 0;
  const measured = async (part: string) => {
    const json = await read(part);
    size += json.length;
    return json;
  };
  const preamble: Preamble = JSON.parse(await measured(sha256));
  const fresh = { preamble, opening: await openingOf(preamble, measured) };
  parsed.set(sha256, fresh, { size });
  return fresh;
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
    const size = sizeOf(section);
    if (size > 0) included[name] = size;
    if (section.omitted) omitted[name] = section.omitted;
  }

  const all = [...sections.values()];
  const earlier = all.flatMap(({ blocks = [] }) => blocks);
  // The first release reads only a preamble that holds its messages itself.
  const isApart = earlier.length > 0 && (await job.runtime.store.format()) >= 2;
  const blocks = isApart ? earlier.map((messages) => jsonArtifact(messages)) : [];
  const stored = jsonArtifact({
    encoding,
    system: paragraphs(...all.map(({ system }) => system)),
    tools,
    output,
    blocks: isApart ? blocks.map(({ ref }) => ref.sha256) : undefined,
    messages: [...(isApart ? [] : earlier.flat()), { role: "user", parts: joined(all) }],
  } satisfies Preamble);
  const { sha256 } = stored.ref;
  const contents = new Map([stored, ...blocks].map(({ ref, content }) => [ref.sha256, content]));
  return {
    ...(await parse(sha256, async (part) => new TextDecoder().decode(contents.get(part)))),
    sha256,
    included,
    omitted: Object.keys(omitted).length > 0 ? omitted : undefined,
    artifacts: [stored, ...blocks, ...all.flatMap(({ artifacts = [] }) => artifacts)],
  };
}

function sizeOf({ system = "", blocks = [], parts = [] }: Section): number {
  const messages = blocks.flat();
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
