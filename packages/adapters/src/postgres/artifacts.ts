import { promisify } from "node:util";
import { deflateRaw, deflateRawSync, inflateRaw } from "node:zlib";
import { sql } from "kysely";
import { type Artifact, artifactsOf, type EventData, type StoredEvent } from "#contracts";
import type { Append, Artifacts } from "#runtime";
import type { Db } from "./database.ts";

/** Shorter content shrinks by a hundred bytes or so, which is not worth the time. */
const LEAST_TO_DEFLATE = 512;
/** Below this, the trip to the thread pool costs more than the work. */
const DEFLATE_INLINE_BYTES = 32 * 1024;
/** By default zlib sets up 256 KB for each call, which for a short reply is most of the cost. */
const SMALL_TABLES = { windowBits: 12, memLevel: 4, chunkSize: 2048 };

export type PackedArtifact = {
  sha256: Buffer;
  mediaType: string;
  name: string | null;
  bytes: number;
  deflated: boolean;
  content: Uint8Array;
};

/** Postgres compresses nothing under 2 KB, which is where most of a provider's replies are. */
export async function pack({ ref, content }: Artifact): Promise<PackedArtifact> {
  const small = content.length < LEAST_TO_DEFLATE ? content : await deflate(content);
  const deflated = small.length < content.length;
  const { mediaType, name = null } = ref;
  const sha256 = Buffer.from(ref.sha256, "hex");
  return { sha256, mediaType, name, bytes: content.length, deflated, content: deflated ? small : content };
}

function deflate(content: Uint8Array): Buffer | Promise<Buffer> {
  return content.length <= DEFLATE_INLINE_BYTES
    ? deflateRawSync(content, SMALL_TABLES)
    : promisify(deflateRaw)(content);
}

export function postgresArtifacts(db: Db): Artifacts {
  const find = (workspaceId: string, sha256: string) =>
    db
      .selectFrom("artifacts")
      .where("workspaceId", "=", workspaceId)
      .where("sha256", "=", Buffer.from(sha256, "hex"));

  return {
    async put(workspaceId, artifact) {
      const packed = await pack(artifact);
      const uploadedAt = sql<Date>`now()`;
      await db
        .insertInto("artifacts")
        .values({ ...packed, workspaceId, uploadedAt })
        .onConflict((known) => known.columns(["sha256", "workspaceId"]).doUpdateSet({ uploadedAt }))
        .execute();
    },

    async get(workspaceId, sha256) {
      const row = await find(workspaceId, sha256).selectAll().executeTakeFirst();
      if (!row) return undefined;
      const { mediaType, bytes, name } = row;
      const content = row.deflated ? await promisify(inflateRaw)(row.content) : row.content;
      return {
        ref: { sha256, mediaType, bytes, ...(name !== null && { name }) },
        content: new Uint8Array(content),
      };
    },

    async size(workspaceId, sha256) {
      return (await find(workspaceId, sha256).select("bytes").executeTakeFirst())?.bytes;
    },
  };
}

/** The hashes of what came from outside with this event. */
export function uploadsOf({ type, data }: StoredEvent): string[] {
  if (type !== "run.accepted" && type !== "message.received") return [];
  const {
    request = [],
    message = [],
    attachments = [],
  } = data as Partial<EventData<"run.accepted"> & EventData<"message.received">>;
  return [...artifactsOf([...request, ...message]), ...attachments].map(({ sha256 }) => sha256);
}

/** From now on an upload lives as long as a run that names it, and needs no grace period. */
export async function linkUploads(transaction: Db, { workspaceId, runId, events }: Append): Promise<void> {
  const hashes = events.flatMap(uploadsOf).map((sha256) => Buffer.from(sha256, "hex"));
  if (hashes.length === 0) return;
  await sql`
    with named as (
      select sha256, uploaded_at from artifacts where workspace_id = ${workspaceId} and sha256 = any(${hashes})
      for no key update skip locked
    ), taken as (
      update artifacts set uploaded_at = null from named
      where workspace_id = ${workspaceId} and artifacts.sha256 = named.sha256 and named.uploaded_at is not null
    )
    insert into run_artifacts (run, sha256)
    select id, unnest(${hashes}::bytea[]) from runs where workspace_id = ${workspaceId} and run_id = ${runId}
    on conflict do nothing`.execute(transaction);
}
