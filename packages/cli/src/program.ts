import { createRequire } from "node:module";
import { Argument, Command, Option } from "commander";
import { SERVICES } from "#contracts";
import { declareDebugging } from "./debug/index.ts";
import {
  agentName,
  labels,
  milliseconds,
  repeated,
  repeatedCommand,
  usDollars,
  wholeNumber,
  withClientFlags,
  withJsonFlags,
  withProjectFlags,
  withWorkspaceFlag,
} from "./flags.ts";
import { note } from "./terminal.ts";
import { declareTriggers } from "./triggers/index.ts";

const DEFAULT_PORT = 7878;
const port = wholeNumber(0, 65_535);
const limit = wholeNumber(1, 1000);

/** Declares every command. Each loads its code only when it runs, so that the others start fast. */
export function createProgram(): Command {
  const program = new Command("surety")
    .description("A durable runtime for LLM agents.")
    .exitOverride()
    .configureOutput({ outputError: (text) => note(usageError(text)) })
    .option("-V, --version", "print the version")
    .enablePositionalOptions();
  program.on("option:version", () => {
    const { version } = createRequire(import.meta.url)("surety/package.json") as { version: string };
    process.stdout.write(`${version}\n`);
    process.exit();
  });
  declareStarting(program.commandsGroup("Start:"));
  declareOperating(program.commandsGroup("Operate runs:"));
  declareDebugging(program.commandsGroup("Debug and audit:"));
  declareAgents(program.commandsGroup("Administer:"));
  declareTriggers(program);
  declareTenants(program);
  declareDatabase(program);
  return program;
}

function usageError(text: string): string {
  const line = text.trim().replaceAll("\n", " ");
  return line.includes("too many arguments") ? `${line} Put quotes around text that has spaces.` : line;
}

function declareStarting(program: Command): void {
  program
    .command("init")
    .description("write a small working config, or a starting point with a test and a scripted model")
    .addArgument(new Argument("[starter]", "the starting point").choices(["chat", "coding", "worker"]))
    .option("--dir <folder>", "where to write it", ".")
    .action(async (starter, flags) => (await import("./commands/init.ts")).init(starter, flags));

  withJsonFlags(program.command("doctor"))
    .description("check the config, each model, the sandbox, Postgres and NATS")
    .action(async (flags) => (await import("./doctor/command.ts")).doctor(flags));

  withWorkspaceFlag(withProjectFlags(program.command("mcp")))
    .description("serve the active agents as MCP tools over stdio, on a local stack of its own if none is up")
    .action(async (flags) => (await import("./commands/mcp.ts")).mcp(flags));

  withClientFlags(program.command("run <request>"))
    .description("submit a run and follow it, on a local stack of its own if none is up")
    .option("--check <command>", "a command that must exit with 0 (repeatable)", repeatedCommand)
    .option("--fails-first", "each --check must fail before the first change")
    .option("--held-out <folder>", "tests that the agent never sees, laid over its work for the checks")
    .option("--protect <glob>", "files that must not change (repeatable)", repeated)
    .option("--contract <file>", "a success contract, as YAML or JSON")
    .option("--attach <file>", "a file for the agent to see (repeatable)", repeated)
    .option("--allow-test-changes", "let the agent change existing tests")
    .option(
      "--allow-findings <glob>",
      "files in which the audit's findings are cleared (repeatable)",
      repeated,
    )
    .option("--review-findings", "put the audit's findings that stay to a person")
    .option("--timeout <time>", "stop the run after this long, such as 10m", milliseconds)
    .option("--max-cost <usd>", "stop the run before its models cost more", usDollars)
    .option("--patch <file>", "write a completed run's change there, for git apply")
    .option("--summary <file>", "write the proof there as Markdown, for a pull request")
    .option("--agent <id[@version]>", "the agent (default: the config's first)", agentName)
    .option("--conversation <id>", "continue this conversation")
    .option("--context <file>", "your application's data for the run's tools, as YAML or JSON")
    .option("--label <name=value>", "a label to find the run by (repeatable)", labels)
    .action(async (request, flags) => (await import("./commands/run.ts")).run(request, flags));

  withJsonFlags(program.command("dev"))
    .description("run Postgres, NATS and the five services on this machine")
    .option("--port <number>", "the gateway's port; 0 picks a free one", port, DEFAULT_PORT)
    .option("--database-url <url>", "use this Postgres instead of starting one")
    .option("--nats-url <url>", "use this NATS instead of starting one")
    .action(async (flags) => (await import("./commands/dev.ts")).dev(flags));

  withProjectFlags(program.command("serve"))
    .description("run one service against DATABASE_URL and NATS_URL")
    .addArgument(new Argument("<service>").choices(SERVICES))
    .option("--pool <name>", "a pool for an executor to serve (repeatable; default: default)", repeated)
    .option("--slots <number>", "how much work it takes at once", wholeNumber(1, 10_000))
    .option("--port <number>", "its HTTP port", port)
    .action(async (service, flags) => (await import("./commands/serve.ts")).serve(service, flags));
}

function declareOperating(program: Command): void {
  const operate = () => import("./commands/operate.ts");

  withClientFlags(program.command("runs [words...]"))
    .description("list runs, newest first, or those with these words in their request, ids or labels")
    .option("--evals", "with the runs of evals")
    .addOption(
      new Option("--outcome <outcome>", "only runs that ended so").choices([
        "completed",
        "partial",
        "failed",
        "cancelled",
      ]),
    )
    .addOption(
      new Option("--status <status>", "only runs in this state").choices([
        "queued",
        "running",
        "waiting",
        "finished",
      ]),
    )
    .addOption(new Option("--needs <what>", "only runs that need a person").choices(["answer", "resolution"]))
    .option("--sleeping", "only runs that wait for a time or a signal")
    .option("--agent <id>", "only this agent's runs")
    .option("--user <id>", "only this user's runs")
    .option("--conversation <id>", "only this conversation's turns")
    .option("--label <name=value>", "only runs with this label (repeatable)", labels)
    .option("--from <time>", "accepted from this date or ISO 8601 time")
    .option("--to <time>", "accepted before this time, or by the end of this date")
    .option("--after <run>", "continue after this run")
    .option("--limit <number>", "how many", limit, 20)
    .action(async (words, flags) => (await import("./commands/runs.ts")).runs(words, flags));

  withClientFlags(program.command("show <run>"))
    .description("show what a run did, and its result or what it waits for")
    .option("--events", "print its events instead, one JSON line each")
    .action(async (runId, flags) => (await import("./commands/show.ts")).show(runId, flags));

  withClientFlags(program.command("cancel <run>"))
    .description("stop a run")
    .option("--reason <text>", "why, for the record")
    .action(async (runId, flags) => (await operate()).cancel(runId, flags));

  for (const decision of ["approve", "deny"] as const) {
    withClientFlags(program.command(`${decision} <approval>`))
      .description(`${decision} a call that waits`)
      .option("--reason <text>", "why, for the record; the model reads the reason for a denial")
      .action(async (approvalId, flags) => (await operate()).decide(approvalId, decision, flags));
  }

  withClientFlags(program.command("resolve <run> <call>"))
    .description("record whether an unknown effect took place")
    .addArgument(new Argument("<outcome>").choices(["done", "not-done"]))
    .option("--note <text>", "what you found")
    .action(async (runId, callId, outcome, flags) =>
      (await operate()).resolve(runId, callId, outcome, flags),
    );

  withClientFlags(program.command("message <run> <text>"))
    .description("answer a run's question, or steer its next step")
    .option("--call <id>", "the question to answer (default: the oldest)")
    .action(async (runId, text, flags) => (await operate()).message(runId, text, flags));

  withClientFlags(program.command("signal <run> <name> [payload]"))
    .description("send a run a signal, with a payload in JSON")
    .option("--id <id>", "makes sending it again harmless")
    .action(async (runId, name, payload, flags) => (await operate()).signal(runId, name, payload, flags));

  withClientFlags(program.command("wake <run>"))
    .description("end a run's sleep, or its wait for its start, now")
    .action(async (runId, flags) => (await operate()).wake(runId, flags));
}

function declareAgents(program: Command): void {
  const agents = program.command("agents").description("list, publish, activate and retire agents");
  const code = () => import("./commands/agents.ts");

  withClientFlags(agents.command("list [id]", { isDefault: true }))
    .description("list every version")
    .action(async (id, flags) => (await code()).list(id, flags));
  withClientFlags(agents.command("publish [files...]"))
    .description("publish the agents in YAML or JSON files, or else the config's")
    .option("--activate", "also make them the active versions")
    .action(async (files, flags) => (await code()).publish(files, flags));
  for (const [name, description] of [
    ["activate", "make new runs use this version; an older one rolls back"],
    ["retire", "take a version out of use"],
  ] as const) {
    withClientFlags(agents.command(name))
      .description(description)
      .argument("<id[@version]>", "the agent", agentName)
      .argument("[version]", "its version, where that isn't after the @")
      .action(async (agent, version, flags) => (await code()).change(name, agent, version, flags));
  }
  withClientFlags(agents.command("changes <id>"))
    .description("show who published, activated and retired what")
    .action(async (id, flags) => (await code()).changes(id, flags));
}

function declareTenants(program: Command): void {
  const tenants = () => import("./commands/tenants.ts");

  const keys = program.command("keys").description("list, create and revoke API keys");
  withClientFlags(keys.command("list", { isDefault: true }))
    .description("list the keys, without their secrets")
    .action(async (flags) => (await tenants()).listKeys(flags));
  withClientFlags(keys.command("create <name>"))
    .description("create a key, and print it this once")
    .option("--scopes <list>", "some of submit, read, approve and admin", "submit,read")
    .option("--user <id>", "the user of its runs (default: its name)")
    .action(async (name, flags) => (await tenants()).createKey(name, flags));
  withClientFlags(keys.command("revoke <id>"))
    .description("end a key, and the tokens that it made")
    .action(async (id, flags) => (await tenants()).revokeKey(id, flags));

  const workspaces = program.command("workspaces").description("list and create workspaces");
  withClientFlags(workspaces.command("list", { isDefault: true }))
    .description("list the workspaces")
    .action(async (flags) => (await tenants()).listWorkspaces(flags));
  withClientFlags(workspaces.command("create <id>"))
    .description("create a workspace")
    .action(async (id, flags) => (await tenants()).createWorkspace(id, flags));
  withProjectFlags(workspaces.command("release-folder <id>"))
    .description("let new runs begin on an empty folder, when the disk with the workspace's is gone")
    .option("--database-url <url>", "the database (default: DATABASE_URL, else the local one)")
    .action(async (id, flags) => (await import("./commands/database.ts")).releaseFolder(id, flags));

  withClientFlags(program.command("usage"))
    .description("sum up runs, tokens and cost")
    .option("--by <group>", "day, agent, model, user, workspace or label.NAME", "day")
    .option("--from <date>", "the first day, in UTC")
    .option("--to <date>", "the last day")
    .option("--evals", "with the runs of evals")
    .action(async (flags) => (await import("./commands/usage.ts")).usage(flags));

  withClientFlags(program.command("users").description("erase a user").command("erase <id>"))
    .description("cancel the user's runs, and delete all that is stored of the user")
    .action(async (id, flags) => (await tenants()).eraseUser(id, flags));

  const memories = program.command("memories").description("list and delete what agents remember");
  withClientFlags(memories.command("list", { isDefault: true }))
    .description("list the memories")
    .option("--user <id>", "only this user's")
    .option("--after <id>", "continue after this memory")
    .option("--limit <number>", "how many", limit, 50)
    .action(async (flags) => (await import("./commands/memories.ts")).list(flags));
  withClientFlags(memories.command("delete <id>"))
    .description("delete a memory")
    .action(async (id, flags) => (await import("./commands/memories.ts")).forget(id, flags));
}

function declareDatabase(program: Command): void {
  const database = () => import("./commands/database.ts");
  const urlFlag = [
    "--database-url <url>",
    "the database (default: DATABASE_URL, else the local one)",
  ] as const;

  withJsonFlags(program.command("migrate"))
    .description("bring the database's tables up to date")
    .option("--finish", "also take the newest format, after which no older release can start")
    .option(...urlFlag)
    .action(async (flags) => (await database()).migrate(flags));
  withJsonFlags(program.command("deploy"))
    .description("publish and activate the config's agents, and name what the config breaks")
    .option("--check", "change nothing")
    .option(...urlFlag)
    .action(async (flags) => (await database()).deploy(flags));
  withJsonFlags(program.command("purge"))
    .description("delete finished runs, with their memories and artifacts")
    .option("--workspace <id>", "only this workspace's")
    .option("--user <id>", "only this user's")
    .option("--older-than <age>", "such as 30d or 12h", milliseconds)
    .option("--dry-run", "only count")
    .option(...urlFlag)
    .action(async (flags) => (await database()).purge(flags));
  withJsonFlags(program.command("rebuild"))
    .description("derive the snapshots and query tables from the log again")
    .option(...urlFlag)
    .action(async (flags) => (await database()).rebuild(flags));
  withJsonFlags(program.command("republish"))
    .description("have past events published on the feed again")
    .option("--since <age>", "those of the last 2h, say", milliseconds)
    .option("--run <id>", "this run's")
    .option("--workspace <id>", "this workspace's")
    .option("--all", "every event there is")
    .option(...urlFlag)
    .action(async (flags) => (await database()).republish(flags));
}
