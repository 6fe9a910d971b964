import { pipeline } from "node:stream";
import { createInflateRaw } from "node:zlib";
import { SuretyError } from "#base";
import { artifactsOf, type EventData, type StoredEvent } from "#contracts";
import { sql } from "#kysely";
import type { Append, Artifacts } from "#runtime";
import type { Bucket } from "../s3.ts";
import type { Db } from "./database.ts";
import { needed } from "./objects.ts";
import type { Pack } from "./pack.ts";

/** What a slow reader holds in memory, and no connection. */
const CHUNK_BYTES = 256 * 1024;

const chunkAt = (byte: number) =>
  sql<Buffer>`substring(content from ${byte + 1} for ${CHUNK_BYTES})`.as("chunk");

export function postgresArtifacts(db: Db, pack: Pack, bucket: Bucket | undefined): Artifacts {
  const find = (workspaceId: string, sha256: string) =>
    db
      .selectFrom("artifacts")
      .where("workspaceId", "=", workspaceId)
      .where("sha256", "=", Buffer.from(sha256, "hex"));

  const open: Artifacts["open"] = async (workspaceId, sha256) => {
    const row = await find(workspaceId, sha256)
      .select(["mediaType", "bytes", "name", "deflated", "object", chunkAt(0)])
      .executeTakeFirst();
    if (!row) return undefined;
    const { mediaType, bytes, name, deflated, object } = row;

    async function* stored(fromByte: number) {
      for (let at = fromByte; ; at += CHUNK_BYTES) {
        const next = at === 0 ? row : await find(workspaceId, sha256).select(chunkAt(at)).executeTakeFirst();
        if (!next) throw new SuretyError("unknown_artifact", `The artifact ${sha256} has just been purged.`);
        yield next.chunk;
        if (next.chunk.length < CHUNK_BYTES) return;
      }
    }
    return {
      ref: { sha256, mediaType, bytes, ...(name !== null && { name }) },
      read(fromByte = 0) {
        if (object) return needed(bucket).read(object, fromByte);
        return deflated ? inflated(stored(0), fromByte) : stored(fromByte);
      },
    };
  };

  return {
    async put(workspaceId, artifact) {
      const packed = await pack(workspaceId, artifact);
      const uploadedAt = sql<Date>`now()`;
      await db
        .insertInto("artifacts")
        .values({ ...packed, workspaceId, uploadedAt })
        .onConflict((known) => known.columns(["sha256", "workspaceId"]).doUpdateSet({ uploadedAt }))
        .execute();
    },

    open,

    async get(workspaceId, sha256) {
      const opened = await open(workspaceId, sha256);
      if (!opened) return undefined;
      const content = new Uint8Array(opened.ref.bytes);
      let at = 0;
      for await (const chunk of opened.read()) {
        content.set(chunk, at);
        at += chunk.length;
      }
      return { ref: opened.ref, content };
    },

    async size(workspaceId, sha256) {
      return (await find(workspaceId, sha256).select("bytes").executeTakeFirst())?.bytes;
    },
  };
}

async function* inflated(deflated: AsyncIterable<Uint8Array>, fromByte: number) {
  // An error ends the loop, so the callback has nothing to do.
  const chunks: AsyncIterable<Buffer> = pipeline(deflated, createInflateRaw({ chunkSize: 65_536 }), () => {});
  let toSkip = fromByte;
  for await (const chunk of chunks) {
    if (toSkip < chunk.length) yield chunk.subarray(Math.max(0, toSkip));
    toSkip -= chunk.length;
  }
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
