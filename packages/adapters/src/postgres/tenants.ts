import { type Selectable, sql } from "#kysely";
import type { Key, Tenants } from "#runtime";
import { type Db, epochMs } from "./database.ts";
import type { Tables } from "./schema/tables.ts";

const NOW = epochMs("now()");

function keyOf(row: Selectable<Tables["keys"]>): Key {
  const { id, workspaceId, name, userId, scopes, createdAt, runId, conversation, expiresAt, mintedBy } = row;
  return {
    id,
    workspaceId,
    name,
    userId,
    scopes,
    createdAt,
    ...(runId !== null && { runId }),
    ...(conversation !== null && { conversation }),
    ...(expiresAt !== null && { expiresAt }),
    ...(mintedBy !== null && { mintedBy }),
  };
}

export function postgresTenants(db: Db): Tenants {
  const unrevoked = db.selectFrom("keys").selectAll().where("revokedAt", "is", null);
  const valid = unrevoked
    .where((is) => is("expiresAt", "is", null).or("expiresAt", ">", NOW))
    .where(sql<boolean>`(select revoked_at from keys minter where minter.id = keys.minted_by) is null`);

  return {
    async createWorkspace(id) {
      const created = await db
        .insertInto("workspaces")
        .values({ id })
        .onConflict((known) => known.doNothing())
        .returning("id")
        .execute();
      return created.length > 0;
    },

    async hasWorkspace(id) {
      return (await db.selectFrom("workspaces").select("id").where("id", "=", id).execute()).length > 0;
    },

    listWorkspaces: () =>
      db
        .selectFrom("workspaces")
        .select(["id", epochMs("created_at").as("createdAt")])
        .orderBy("workspaces.createdAt")
        .execute(),

    async createKey(key, sha256) {
      // Tokens are minted without end, so each new key clears away those that have expired.
      await sql`
        delete from keys where id in (
          select id from keys where (run_id is not null or conversation is not null) and expires_at <= ${NOW}
          limit 100 for update skip locked
        )`.execute(db);
      await db
        .insertInto("keys")
        .values({ ...key, sha256, conversation: key.conversation && JSON.stringify(key.conversation) })
        .onConflict((known) => known.column("sha256").doNothing())
        .execute();
    },

    async findKey(sha256) {
      const row = await valid.where("sha256", "=", sha256).executeTakeFirst();
      return row && keyOf(row);
    },

    async validAmong(hashes) {
      const rows = await valid
        .clearSelect()
        .select("sha256")
        .where(sql<boolean>`sha256 = any(${hashes})`)
        .execute();
      return rows.map(({ sha256 }) => sha256);
    },

    async listKeys(workspaceId) {
      const rows = await unrevoked
        .where("workspaceId", "=", workspaceId)
        .where("runId", "is", null)
        .where("conversation", "is", null)
        .orderBy("position")
        .execute();
      return rows.map(keyOf);
    },

    async revokeKey(workspaceId, id) {
      const revoked = await db
        .updateTable("keys")
        .set({ revokedAt: sql`now()` })
        .where((is) => is.and({ workspaceId, id }))
        .where("revokedAt", "is", null)
        .executeTakeFirstOrThrow();
      return revoked.numUpdatedRows > 0;
    },
  };
}
