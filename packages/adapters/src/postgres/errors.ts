import pg from "pg";
import { isRecord, messageOf, SuretyError } from "#base";
import { UnavailableError } from "#runtime";

/**
 * SQLSTATEs of transient errors: a connection's failure, exhausted resources, a shutdown or cancellation, a
 * deadlock, a lock or idle timeout, and a primary that has become a standby.
 */
const PASSING = /^(08|53|57|40001|40P01|55P03|25P03|25006)/;
/** Wrong credentials, no such database, or missing privileges. */
const REFUSED = /^(28|3D000|42501)/;
/** Node's codes for a certificate that it doesn't trust. */
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;
const NUL_IN_TEXT = "22021";

export const isDiskFull = (error: unknown) => error instanceof pg.DatabaseError && error.code === "53100";

/** Names the server without its credentials. */
export function addressOf(url: string): string {
  try {
    const { host, port, database } = new pg.Client(url);
    if (/^postgres(ql)?:\/\//.test(url)) return `${host}:${port}/${database}`;
  } catch (error) {
    // Only the message is passed on: a URL's parse error carries the URL, password and all.
    throw new SuretyError(
      "bad_database_url",
      `The database URL can't be used: ${messageOf(error)}. ${URL_FORM}`,
    );
  }
  throw new SuretyError("bad_database_url", `The database URL is not one for Postgres. ${URL_FORM}`);
}

const URL_FORM = "Give postgres://user:password@host:5432/database, with special characters percent-encoded.";

/**
 * What a failure of the driver means to the rest of Surety. A refusal at the start is a wrong setting. Once the
 * process `isAtWork` it is an outage, such as a password in rotation, and no input or result is dropped for it.
 */
export function explain(error: unknown, address: string, isAtWork = false): unknown {
  const refused = (remedy: string) => {
    const message = `Can't use Postgres at ${address}: ${messageOf(error)}. ${remedy}`;
    return isAtWork
      ? new UnavailableError(message, { cause: error })
      : new SuretyError("database_refused", message, { cause: error });
  };
  if (isRecord(error) && UNTRUSTED.test(String(error.code)))
    return refused("Check the host's name, and give its authority as sslrootcert in the database URL.");
  if (error instanceof pg.DatabaseError) {
    const code = error.code ?? "";
    if (REFUSED.test(code)) return refused("Check the database URL and its user's rights.");
    if (code === NUL_IN_TEXT)
      return new SuretyError("invalid_input", "A name holds a NUL character. Leave it out.");
    if (isDiskFull(error))
      return new UnavailableError(`The disk of Postgres at ${address} is full. Give it more room.`, {
        cause: error,
        summary: "The database's disk is full",
      });
    if (error.constraint === "object_is_stored")
      return new UnavailableError("A purge ran beside the upload of an artifact. Try again.", {
        cause: error,
      });
    // A fatal error ends the connection, whatever its code. Supabase's pooler gives its passing faults XX000.
    if (!PASSING.test(code) && error.severity !== "FATAL") return error;
  }
  // The driver's own errors have no codes. All are about the connection, except a value that it can't encode.
  if (error instanceof TypeError || error instanceof RangeError) return error;
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  const message = `Postgres at ${address} is unavailable: ${cause}. Check that it is running and can be reached.`;
  return new UnavailableError(message, { cause: error });
}
