import { openPostgres, pingNats } from "#adapters";
import { messageOf, SuretyError } from "#base";
import { readNatsOptions } from "#host";
import { findProgram, type StackInfo } from "#stack";
import { note } from "../terminal.ts";
import { fault, ok, type Verdict } from "./finding.ts";

/* Each checks the server that a variable names, else the running stack's, else that one could be started. Nothing is written to it. */

export async function checkPostgres(stack: StackInfo | undefined): Promise<Verdict> {
  const named = process.env.DATABASE_URL?.trim();
  const url = named || stack?.databaseUrl;
  if (!url) return installed("postgres");
  const which = named ? "The database in DATABASE_URL" : "The running stack's database";
  try {
    await (await openPostgres({ url, poolSize: 1 })).close();
    return ok(`${which} answers, and its tables are up to date.`);
  } catch (error) {
    const lacksTables = error instanceof SuretyError && error.code === "database_not_migrated";
    return lacksTables && process.env.SURETY_MIGRATE?.trim() !== "off"
      ? ok(`${which} answers. The first service to start will migrate it.`)
      : fault(`${which} can't be used. ${messageOf(error)}`);
  }
}

export async function checkNats(stack: StackInfo | undefined): Promise<Verdict> {
  const named = process.env.NATS_URL?.trim();
  const url = named || stack?.natsUrl;
  if (!url) return installed("nats-server");
  const which = named ? "The server in NATS_URL" : "The running stack's server";
  return pingNats(named ? readNatsOptions(process.env) : { url }).then(
    () => ok(`${which} answers, with JetStream.`),
    (error: unknown) => fault(`${which} can't be used. ${messageOf(error)}`),
  );
}

async function installed(name: "postgres" | "nats-server"): Promise<Verdict> {
  const { path } = await findProgram(name, { onLog: note });
  return ok(`No stack is up. "surety run" and "surety dev" will start ${path}.`);
}
