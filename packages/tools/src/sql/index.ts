import { z } from "zod";
import { brief, parseUserData, SuretyError } from "#base";
import { defineTool, type Tool, type ToolContext, toolOutput } from "#contracts";
import { SHARED_OPTIONS, TIMEOUT_MARGIN_MS } from "../settings.ts";
import type { Rows, Statement } from "./rows.ts";
import { admitStatement } from "./statement.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const POSTGRES_URL = /^postgres(ql)?:\/\//;

const SqlOptions = z
  .strictObject({
    url: z.string().regex(POSTGRES_URL, "give a postgres:// URL").optional(),
    /** The name of the secret that holds the URL, which may differ by workspace. */
    secret: z.string().optional(),
    write: z.boolean().optional(),
    name: z.string().optional(),
    ...SHARED_OPTIONS,
  })
  .refine(({ url, secret }) => !url !== !secret, "give either url or secret");
export type SqlOptions = z.input<typeof SqlOptions>;

const Query = z.string().min(1).max(100_000).describe("One statement, with $1, $2 … for its params.");
const Params = z
  .array(z.unknown())
  .max(10_000)
  .optional()
  .describe("A list becomes a Postgres array, so give JSON as text.");

const Arguments = z
  .strictObject({
    query: Query.optional(),
    params: Params,
    statements: z
      .array(z.strictObject({ query: Query, params: Params }))
      .min(1)
      .max(50)
      .optional()
      .describe("In place of query: several statements that run as one transaction."),
  })
  .refine(({ query, statements }) => !query !== !statements, "give either query or statements");

/** Runs SQL on a Postgres database, each call in one transaction. */
export function sql(options: SqlOptions): Tool {
  const {
    url,
    secret = "",
    write = false,
    name = "sql",
    timeoutMs = DEFAULT_TIMEOUT_MS,
    ...shared
  } = parseUserData(SqlOptions, options, "options of sql()");
  return defineTool({
    ...shared,
    name,
    description: write
      ? "Run SQL on a PostgreSQL database. Each call is one transaction, committed if all of it succeeds."
      : "Query a PostgreSQL database, read-only. Its tables are listed in information_schema.",
    input: Arguments,
    secrets: url ? [] : [secret],
    effect: write ? "write" : "read",
    timeoutMs: timeoutMs + TIMEOUT_MARGIN_MS,
    async run({ query = "", params, statements = [{ query, params }] }, context) {
      for (const statement of statements) admitStatement(statement.query, write);
      const database = url ?? context.secret(secret);
      // Given anything less, the driver would fill in the rest from the executor's own environment.
      if (!POSTGRES_URL.test(database)) {
        throw new SuretyError("invalid_config", `The secret ${secret} must be a postgres:// URL.`);
      }
      const { transact } = await import("./transaction.ts");
      const outcome = await transact(statements, { url: database, write, timeoutMs, signal: context.signal });
      if (outcome.status === "ok") return resultOf(statements, outcome.results, context);
      const lead =
        outcome.status === "unknown"
          ? "The commit was not confirmed, and may have happened"
          : "Nothing was changed";
      return toolOutput({ status: outcome.status, text: `${lead}: ${outcome.reason}` });
    },
  });
}

function resultOf(statements: Statement[], results: Rows[], context: ToolContext) {
  const { rowCount = 0, rows = [], columns } = results.at(-1) ?? {};
  const several = results.length > 1;
  const record = statements.map((statement, index) => ({ ...statement, ...results[index] }));
  return toolOutput({
    text: results
      .flatMap((result) => [headingOf(result), ...result.rows.map((row) => JSON.stringify(row))])
      .join("\n"),
    facts: { rowCount, ...(several && { rowCounts: results.map((result) => result.rowCount) }) },
    value: { rowCount, rows, ...(columns && { columns }), ...(several && { results }) },
    evidence: [
      {
        kind: "query",
        uri: `query:${context.callId}`,
        summary: `${brief(statements.map(({ query }) => query).join("; "), 120)}: ${brief(results.map(headingOf).join("; "), 120)}`,
        artifact: context.store(JSON.stringify(record), { mediaType: "application/json" }),
      },
    ],
  });
}

function headingOf({ command, rowCount, rows, cut }: Rows): string {
  const shown = rows.length > 0 ? `the first ${rows.length} shown` : "too large to show; select less";
  return `${command}: ${rowCount} ${rowCount === 1 ? "row" : "rows"}${cut ? `, ${shown}` : ""}`;
}
