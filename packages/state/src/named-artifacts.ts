import {
  type ArtifactRef,
  artifactsOf,
  type Evidence,
  Inspection,
  type NewEvent,
  Survey,
  type ToolResult,
} from "#contracts";
import type { MessageLink } from "./rebuild.ts";

/** An artifact that an event names. A link names a further one. */
export type Named = { sha256: string; bytes?: number; isLink?: boolean };

const ofEvidence = (holders: { evidence?: Evidence[] }[]) =>
  holders.flatMap(({ evidence = [] }) => evidence.map(({ artifact }) => artifact));

/** Only in the fields that are Surety's own: a tool's arguments may look like a reference, and be none. */
function artifactsNamedBy(event: NewEvent): Named[] {
  if (event.type !== "model.requested") return refsIn(event).filter((ref) => ref !== undefined);
  const { preamble, original, rewritten } = event.data.manifest;
  return [
    { sha256: preamble },
    ...(original ? [{ sha256: original }] : []),
    ...(rewritten ? [{ sha256: rewritten, isLink: true }] : []),
  ];
}

function refsIn({ type, data }: NewEvent): (ArtifactRef | undefined)[] {
  switch (type) {
    case "run.accepted":
      return [...artifactsOf(data.request), ...(data.attachments ?? [])];
    case "run.forked":
      return [data.patch];
    case "contract.extended":
      return (data.heldOut ?? []).map(({ artifact }) => artifact);
    case "message.received":
      return artifactsOf(data.message);
    case "model.responded":
    case "model.failed":
      return [data.raw];
    case "tool.finished":
      return [data.output, data.files?.patch, ...ofEvidence([data]), ...ofFolder(data)];
    case "effect.resolved":
    case "judgement.given":
      return ofEvidence([data]);
    case "validation.passed":
    case "validation.failed":
      return ofEvidence(data.results);
    case "run.finished": {
      const { finalOutput, deliverables, patch, validation } = data.result;
      return [...artifactsOf(finalOutput), ...deliverables, patch?.artifact, ...ofEvidence(validation)];
    }
    default:
      return [];
  }
}

function ofFolder({ facts }: ToolResult): (ArtifactRef | undefined)[] {
  if (!facts) return [];
  const { deliverables = [], patch } = Inspection.safeParse(facts).data ?? {};
  return [Survey.safeParse(facts).data?.notes, patch?.artifact, ...deliverables];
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
      const previous = found && named.isLink ? previousOf(found.content) : undefined;
      if (previous) queue.push({ sha256: previous, isLink: true });
    }
  }
}

/** A link that can't be read ends its chain. Rebuilding the request is what reports it. */
function previousOf(content: Uint8Array): string | undefined {
  try {
    return (JSON.parse(new TextDecoder().decode(content)) as MessageLink).previous;
  } catch {
    return undefined;
  }
}
