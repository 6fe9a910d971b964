import {
  type ArtifactRef,
  artifactsIn,
  eventSchemas,
  Inspection,
  type NewEvent,
  Survey,
  type ToolResult,
} from "#contracts";
import type { MessageLink, Preamble } from "./rebuild.ts";

/** An artifact that an event names. A link, which is a preamble or part of a chain, may name further ones. */
export type Named = { sha256: string; bytes?: number; isLink?: boolean };

function artifactsNamedBy({ type, data }: NewEvent): Named[] {
  const refs = artifactsIn(eventSchemas[type], data);
  if (type === "tool.finished") return [...refs, ...ofFolder(data).filter((ref) => ref !== undefined)];
  if (type !== "model.requested") return refs;
  const { preamble, original, rewritten } = data.manifest;
  return [
    ...refs,
    { sha256: preamble, isLink: true },
    ...(original ? [{ sha256: original, isLink: true }] : []),
    ...(rewritten ? [{ sha256: rewritten, isLink: true }] : []),
  ];
}

function ofFolder({ facts }: ToolResult): (ArtifactRef | undefined)[] {
  if (!facts) return [];
  const { deliverables = [], patch, folderPatch } = Inspection.safeParse(facts).data ?? {};
  return [Survey.safeParse(facts).data?.notes, patch?.artifact, folderPatch, ...deliverables];
}

/**
 * Reads each artifact that the events rest on, once, with the first event that names it. `content` is
 * undefined where `read` has none. Hashes in `seen` are passed over, and each that is read joins them.
 */
export async function* readNamed<Event extends NewEvent, Found extends { content: Uint8Array }>(
  events: readonly Event[],
  read: (sha256: string) => Promise<Found | undefined>,
  seen = new Set<string>(),
): AsyncIterable<Named & { event: Event; found: Found | undefined }> {
  for (const event of events) {
    const queue = artifactsNamedBy(event);
    for (const named of queue) {
      if (seen.has(named.sha256)) continue;
      seen.add(named.sha256);
      const found = await read(named.sha256);
      yield { ...named, event, found };
      if (found && named.isLink) queue.push(...namedIn(found.content));
    }
  }
}

/** A link that can't be read ends its chain. Rebuilding the request is what reports it. */
function namedIn(content: Uint8Array): Named[] {
  try {
    const { previous, blocks = [] }: Partial<MessageLink & Preamble> = JSON.parse(
      new TextDecoder().decode(content),
    );
    return previous ? [{ sha256: previous, isLink: true }] : blocks.map((sha256) => ({ sha256 }));
  } catch {
    return [];
  }
}
