import pg from "pg";
import { messageOf, SuretyError } from "#base";
import { execute, type Rows, type Statement } from "./rows.ts";

const CONNECT_TIMEOUT_MS = 10_000;
const MAX_KEPT_CHARS = 2 ** 20;
/** The driver holds each row whole, so only a limit on the wire bounds its memory. */
const MAX_RECEIVED_BYTES = 64 * 2 ** 20;
/** The SQLSTATEs of a failing connection or server, which don't prove that a commit was undone. */
const LEAVES_DOUBT = /^(08|40003|53|57P|58|XX)/;

export type Outcome =
  { status: "ok"; results: Rows[] } | { status: "error" | "timeout" | "unknown"; reason: string };

type Settings = { url: string; write: boolean; timeoutMs: number; signal: AbortSignal };

/** Runs on a connection of its own, so that no setting or lock is left for the next call. */
export async function transact(statements: Statement[], settings: Settings): Promise<Outcome> {
  const { url, write, timeoutMs } = settings;
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([settings.signal, timeout]);
  signal.throwIfAborted();
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    fallback_application_name: "surety sql tool",
  });
  const hangUp = (reason: string) => client.connection.stream.destroy(new Error(reason));
  const abort = () => hangUp(timeout.aborted ? `it took more than ${timeoutMs} ms` : "the call was stopped");
  signal.addEventListener("abort", abort);
  // The query under way fails with the same error.
  client.on("error", () => undefined);

  const results: Rows[] = [];
  const room = { chars: MAX_KEPT_CHARS };
  let phase: "opening" | "running" | "committing" = "opening";
  try {
    await client.connect();
    let received = 0;
    client.connection.stream.on("data", (chunk: Buffer) => {
      received += chunk.length;
      if (received > MAX_RECEIVED_BYTES) hangUp("the result is over 64 MiB; select fewer rows or columns");
    });
    await client.query(beginning(write, timeoutMs));
    phase = "running";
    for (const statement of statements) {
      results.push(await execute(client, statement, room));
      if (!write) await assertReadOnly(client);
    }
    if (write) phase = "committing";
    // A read is never committed, so whatever it managed to change is undone.
    await client.query(write ? "commit" : "rollback");
    return { status: "ok", results };
  } catch (error) {
    const refused = error instanceof pg.DatabaseError && !LEAVES_DOUBT.test(error.code ?? "XX");
    if (phase === "committing" && !refused) return { status: "unknown", reason: reasonOf(error) };
    const at = statements.length > 1 && phase === "running" ? `statement ${results.length + 1}: ` : "";
    return { status: timeout.aborted ? "timeout" : "error", reason: at + reasonOf(error) };
  } finally {
    await client.end();
    signal.removeEventListener("abort", abort);
  }
}

/** The server stops by itself when we hang up, from Postgres 14, and otherwise soon after our timeout. */
function beginning(write: boolean, timeoutMs: number): string {
  return `begin ${write ? "read write" : "read only"};
    set local statement_timeout = ${timeoutMs + 1000};
    select set_config(name, '500', true) from pg_settings where name = 'client_connection_check_interval'`;
}

/** Before Postgres 16, set_config can reset this in the middle of a transaction. */
async function assertReadOnly(client: pg.Client) {
  const { rows } = await client.query("show transaction_read_only");
  if (rows[0].transaction_read_only !== "on")
    throw new SuretyError("refused", "the database stays read-only");
}

function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  if (!(error instanceof pg.DatabaseError)) return messageOf(error);
  return [`${error.message} (SQLSTATE ${error.code})`, error.detail, error.hint].filter(Boolean).join(" ");
}
