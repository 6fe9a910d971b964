import { randomUUID } from "node:crypto";
import { SuretyError } from "#base";
import type { Artifact } from "#contracts";
import { sql } from "#kysely";
import { UnavailableError } from "#runtime";
import { type Bucket, RefusedByS3 } from "../s3.ts";
import type { Db } from "./database.ts";

/*
 * The content of large artifacts, in S3. An object is listed in `objects` before it is uploaded, and an artifact's
 * row can only name one that is still listed. Each upload has a name of its own, so no removal can hit a newer one.
 */

const REMOVALS_AT_ONCE = 100;

/** Returns the object's url. It is undefined where Postgres has this content already. */
export async function upload(db: Db, bucket: Bucket, workspaceId: string, { ref, content }: Artifact) {
  const { rows } = await sql<{ object: string | null }>`
    select object from artifacts where sha256 = decode(${ref.sha256}, 'hex') and workspace_id = ${workspaceId}
  `.execute(db);
  if (rows[0]) return rows[0].object ?? undefined;
  const url = bucket.urlOf(`${workspaceId}/${ref.sha256}.${randomUUID()}`);
  await sql`insert into objects (url) values (${url})`.execute(db);
  await bucket.put(url, content);
  await sql`update objects set uploading_since = null where url = ${url}`.execute(db);
  return url;
}

/** Removes the objects that no artifact names: those of purged ones, and of commits that came to nothing. */
export async function removeUnnamed(db: Db, bucket: Bucket | undefined): Promise<void> {
  await sql`
    with unnamed as (
      delete from objects where url in (
        select url from objects where not exists (select from artifacts where object = url)
          and (uploading_since < now() - interval '1 hour') is not false
        for update skip locked)
      returning url)
    insert into object_removals select url from unnamed`.execute(db);
  for (;;) {
    const { rows } = await sql<{
      url: string;
    }>`select url from object_removals limit ${REMOVALS_AT_ONCE}`.execute(db);
    const urls = rows.map(({ url }) => url);
    if (urls.length === 0) return;
    await Promise.all(urls.map((url) => needed(bucket).delete(url)));
    await sql`delete from object_removals where url = any(${urls})`.execute(db);
  }
}

export function needed(bucket: Bucket | undefined): Bucket {
  if (bucket) return bucket;
  throw new UnavailableError(
    "Some artifacts are in S3. Set SURETY_ARTIFACTS and the AWS_* variables here too.",
    {
      summary: "The gateway has no settings for the store of large artifacts",
    },
  );
}

/** At a process's start, a refusal is a wrong setting. */
export async function checkBucket(bucket: Bucket): Promise<void> {
  const url = bucket.urlOf(`probe.${randomUUID()}`);
  try {
    await bucket.put(url, Uint8Array.of(0));
    await bucket.delete(url);
  } catch (error) {
    throw error instanceof RefusedByS3 ? new SuretyError("invalid_setting", error.message) : error;
  }
}
