import pg from "pg";
import type { Logger } from "pino";
import { messageOf } from "#base";
import { NEWEST_FORMAT } from "#contracts";
import {
  CamelCasePlugin,
  Kysely,
  PostgresDialect,
  type PostgresPool,
  type QueryExecutorProvider,
  sql,
} from "#kysely";
import { UnavailableError } from "#runtime";
import { addressOf, explain, isDiskFull } from "./errors.ts";
import type { Tables } from "./schema/tables.ts";
import { beginSession, type Query } from "./session.ts";

/** A frozen process loses its transaction, and so its locks, after this long. */
const IDLE_IN_TRANSACTION_MS = 3_000;
const CONNECT_TIMEOUT_MS = 10_000;
/** The server's timeout comes first, so the client's only ever ends the wait on a dead connection. */
const REPLY_MARGIN = 1.2;

/** What a process's pools have seen of the server. `isAtWork` once the process is past its start. */
export type Vitals = { isAtWork: boolean; repliedAt: number; isDiskFull: boolean };

export type Db = Kysely<Tables>;

export type DatabaseOptions = {
  url: string;
  poolSize: number;
  timeoutMs: number;
  logger?: Pick<Logger, "warn">;
  settings?: Record<string, string>;
  vitals?: Vitals;
};

export type Connection = { query: Query; release(discard?: boolean): void };

export type Database = {
  db: Db;
  connect(): Promise<Connection>;
  /** Bypasses kysely, for queries that run at every step. Each connection prepares a statement that has a `name`. */
  direct: <Row extends object>(query: pg.QueryConfig) => Promise<Row[]>;
  close(): Promise<void>;
};

/** A pool whose every failure is explained, whether it is reached through kysely or directly. */
export function openDatabase({
  url,
  poolSize,
  timeoutMs,
  logger,
  settings,
  vitals = { isAtWork: false, repliedAt: 0, isDiskFull: false },
}: DatabaseOptions): Database {
  const address = addressOf(url);
  const session = {
    search_path: "surety",
    statement_timeout: String(timeoutMs),
    idle_in_transaction_session_timeout: String(IDLE_IN_TRANSACTION_MS),
    // The locking in every query assumes this level, whatever the server's default is.
    default_transaction_isolation: "read committed",
    jit: "off",
    "surety.format": String(NEWEST_FORMAT),
    ...settings,
  };
  const sessions = new WeakMap<pg.ClientBase, Query>();
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: "surety",
    max: poolSize,
    keepAlive: true,
    idleTimeoutMillis: 60_000,
    connectionTimeoutMillis: Math.min(timeoutMs, CONNECT_TIMEOUT_MS),
    query_timeout: timeoutMs * REPLY_MARGIN,
    // oxlint-disable-next-line no-misused-promises -- The pool awaits it, though its types say otherwise.
    async onConnect(client) {
      // An `error` event with no listener ends the process. The next query reports this one.
      client.on("error", () => {});
      sessions.set(client, await beginSession(client, session));
    },
  });
  pool.on("error", (error) =>
    logger?.warn({ address, cause: messageOf(error) }, "An idle Postgres connection dropped"),
  );

  async function connect(): Promise<Connection> {
    const client = await pool
      .connect()
      .catch((error: unknown) => Promise.reject(explain(error, address, vitals.isAtWork)));
    const send = sessions.get(client) as Query;
    let lost: UnavailableError | undefined;
    return {
      async query<Row extends object>(...[query, values]: Parameters<Query>) {
        // Else the rollback after a timeout would wait on the same dead connection.
        if (lost) throw lost;
        try {
          const result = await send<Row>(query, values);
          vitals.repliedAt = Date.now();
          return result;
        } catch (error) {
          vitals.isDiskFull ||= isDiskFull(error);
          const explained = explain(error, address, vitals.isAtWork);
          if (explained instanceof UnavailableError) lost = explained;
          throw explained;
        }
      },
      release: (discard = false) => client.release(discard || lost !== undefined),
    };
  }

  // Kysely's type also asks for cursors, which nothing here uses.
  const dialect = new PostgresDialect({
    pool: { connect, end: () => pool.end() } as unknown as PostgresPool,
  });
  return {
    db: new Kysely({ dialect, plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })] }),
    connect,
    async direct<Row extends object>(query: pg.QueryConfig) {
      const connection = await connect();
      try {
        return (await connection.query<Row>(query)).rows;
      } finally {
        connection.release();
      }
    },
    close: async () => (pool.ending ? undefined : pool.end()),
  };
}

/** Takes an advisory lock on the name until the transaction ends. */
export async function lockName(transaction: QueryExecutorProvider, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${`surety ${name}`}, 0))`.execute(transaction);
}

export function epochMs(timestamp: string) {
  return sql<number>`floor(extract(epoch from ${sql.raw(timestamp)}) * 1000)::float8`;
}

export function interval(ms: number) {
  return sql`${ms}::float8 * interval '1 millisecond'`;
}
