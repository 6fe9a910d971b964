import pg from "pg";
import { NEWEST_FORMAT } from "#contracts";

/** Each connection holds this shared lock with its release's format, which is how other sessions can tell. */
export const FORMAT_LOCK = 0x53757265;
/** The name `surety` without that lock means an older release, and a pooler's idle connections hold none. */
const POOLED_NAME = "surety behind a pooler";

export type Query = <Row extends object>(
  query: string | pg.QueryConfig,
  values?: unknown[],
) => Promise<pg.QueryResult<Row>>;

/** Gives a new connection its settings, and returns the way to query it. */
export async function beginSession(client: pg.ClientBase, settings: Record<string, string>): Promise<Query> {
  const applied = (isLocal: boolean) =>
    Object.entries(settings)
      .map(([name, value]) => `set_config(${pg.escapeLiteral(name)}, ${pg.escapeLiteral(value)}, ${isLocal})`)
      .join();
  const lock = `${FORMAT_LOCK}, ${NEWEST_FORMAT}`;
  // A pooler greets a client with a process id of its own making.
  const { processID } = client as pg.ClientBase & { processID: number };
  const { rows } = await client.query<{ pooled: string | null }>(`
    select case when pg_backend_pid() = ${Number(processID)}
      then nullif(left(concat(pg_advisory_lock_shared(${lock}), ${applied(false)}), 0), '')
      else set_config('application_name', '${POOLED_NAME}', false) end as pooled`);
  if (!rows[0]?.pooled) return (query, values) => client.query(query, values);
  const begin = `begin isolation level read committed; select pg_advisory_xact_lock_shared(${lock}), ${applied(true)}`;
  return throughPooler(client, begin);
}

/**
 * A pooler may give each transaction another session, which other programs share. So every statement runs in a
 * transaction that makes the settings for itself, and none is kept prepared.
 */
function throughPooler(client: pg.ClientBase, begin: string): Query {
  let isInTransaction = false;
  return async (query, values) => {
    const statement = typeof query === "string" ? { text: query } : { ...query, name: undefined };
    if (statement.text === "begin") {
      isInTransaction = true;
      await client.query(begin);
      return { command: "BEGIN", rowCount: null, oid: 0, fields: [], rows: [] };
    }
    if (isInTransaction) {
      isInTransaction = statement.text !== "commit" && statement.text !== "rollback";
      return client.query(statement, values);
    }
    await client.query(begin);
    const result = await client.query(statement, values).catch(async (error: unknown) => {
      // After any other error the connection is dead, and is discarded.
      if (error instanceof pg.DatabaseError && error.severity === "ERROR") await client.query("rollback");
      throw error;
    });
    await client.query("commit");
    return result;
  };
}
