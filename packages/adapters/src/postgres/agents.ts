import type { AgentRef } from "#contracts";
import { sql } from "#kysely";
import { type AgentChange, type AgentStore, isSameContent, MAX_NAMED_RUNS } from "#runtime";
import { type Db, epochMs, lockName } from "./database.ts";

function versions(db: Db, { id, version }: Partial<AgentRef>) {
  const active = sql<boolean>`(id, version) in (select id, version from active_agents)`;
  return db
    .selectFrom("agentVersions")
    .select(["id", "version", "definition", "pins", "retired", active.as("active")])
    .where((is) => is.and({ id, version }))
    .orderBy("position");
}

function unfinishedRuns(db: Db, { id, version }: AgentRef) {
  return db
    .selectFrom("runs")
    .select(["workspaceId", "runId"])
    .where((is) => is.and({ agentId: id, agentVersion: version, finished: false }))
    .orderBy("id")
    .limit(MAX_NAMED_RUNS)
    .execute();
}

async function record<Action extends AgentChange["action"]>(
  db: Db,
  action: Action,
  { id, version }: AgentRef,
  by: string,
) {
  await db.insertInto("agentChanges").values({ id, version, action, by }).execute();
  return action;
}

export function postgresAgents(db: Db): AgentStore {
  /** Changes to one agent take turns. */
  const change = <Result>({ id }: AgentRef, work: (transaction: Db) => Promise<Result>) =>
    db.transaction().execute(async (transaction) => {
      await lockName(transaction, `agent ${id}`);
      return work(transaction);
    });

  return {
    publish: (agent, by) =>
      change(agent, async (transaction) => {
        const known = await versions(transaction, agent).executeTakeFirst();
        if (known && !isSameContent(known, agent)) return "other_content";
        if (known && !known.retired) return "unchanged";
        const { id, version, definition, pins } = agent;
        await transaction
          .insertInto("agentVersions")
          .values({ id, version, definition: JSON.stringify(definition), pins: JSON.stringify(pins) })
          .onConflict((retired) => retired.columns(["id", "version"]).doUpdateSet({ retired: false }))
          .execute();
        return record(transaction, "published", agent, by);
      }),

    activate: (agent, by, { ifNone = false } = {}) =>
      change(agent, async (transaction) => {
        const known = await versions(transaction, agent).executeTakeFirst();
        if (!known || known.retired) return "missing";
        if (known.active) return "unchanged";
        const { id, version } = agent;
        const moved = await transaction
          .insertInto("activeAgents")
          .values({ id, version })
          .onConflict((pointer) =>
            ifNone ? pointer.doNothing() : pointer.column("id").doUpdateSet({ version }),
          )
          .returning("id")
          .executeTakeFirst();
        return moved ? record(transaction, "activated", agent, by) : "unchanged";
      }),

    retire: (agent, by) =>
      change(agent, async (transaction) => {
        // Waits for every run that is being accepted on this version, so the next query sees them all.
        const known = await versions(transaction, agent).forUpdate().executeTakeFirst();
        if (!known) return "missing";
        if (known.retired) return "retired";
        const { id, version } = agent;
        const usedBy = await unfinishedRuns(transaction, agent);
        if (usedBy.length > 0) return { usedBy };
        await sql`
          with deactivated as (delete from active_agents where id = ${id} and version = ${version})
          update agent_versions set retired = true where id = ${id} and version = ${version}`.execute(
          transaction,
        );
        return record(transaction, "retired", agent, by);
      }),

    usedBy: (agent) => unfinishedRuns(db, agent),

    find: (agent) => versions(db, agent).executeTakeFirst(),

    async activeVersion(id) {
      return (await db.selectFrom("activeAgents").select("version").where("id", "=", id).executeTakeFirst())
        ?.version;
    },

    list: (id) => versions(db, { id }).execute(),

    changes: (id) =>
      db
        .selectFrom("agentChanges")
        .select(["id", "version", "action", "by", epochMs("at").as("at")])
        .where((is) => is.and({ id }))
        .orderBy("position")
        .execute(),
  };
}
