import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { brief, parseUserData } from "#base";
import { defineTool, type Evidence, type Tool, type ToolContext, toolOutput } from "#contracts";
import { SHARED_OPTIONS, TIMEOUT_MARGIN_MS, Timeout } from "../settings.ts";
import { describeLimit, Limits, withDefaults } from "./limits.ts";
import { type Ending, MAX_OUTPUT_BYTES, runProcess } from "./process.ts";
import { testTotals } from "./report.ts";
import { runSandboxed } from "./sandbox.ts";
import { cleanEnvironment } from "./toolchains.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
/** Linux takes 128 KiB in one argument. */
const MAX_COMMAND_BYTES = 120_000;

const ShellOptions = z.strictObject({
  name: z.string().optional(),
  network: z.boolean().optional(),
  sandbox: z.literal("none").optional(),
  env: z.record(z.string(), z.string()).optional(),
  /** Names of secrets, each given to commands as the variable of that name. */
  secrets: z.array(z.string()).optional(),
  /** More paths that commands may read. */
  readOnly: z.array(z.string().refine(isAbsolute, "give an absolute path")).optional(),
  /** For each command in the sandbox, with all its processes. */
  limits: Limits.optional(),
  ...SHARED_OPTIONS,
});
export type ShellOptions = z.input<typeof ShellOptions>;

const Command = z
  .string()
  .min(1)
  .refine((command) => !command.includes("\0"), "leave out NUL characters")
  .refine((command) => Buffer.byteLength(command) <= MAX_COMMAND_BYTES, "too long; put it in a file");

/** Runs commands in the run's folder, inside a sandbox. */
export function shell(options: ShellOptions = {}): Tool {
  const settings = parseUserData(ShellOptions, options, "options of shell()");
  const { network = false, timeoutMs: usualMs = DEFAULT_TIMEOUT_MS, secrets = [], readOnly = [] } = settings;
  const limits = withDefaults(settings.limits);
  const sandboxed = (settings.sandbox ?? process.env.SURETY_SANDBOX) !== "none";
  return defineTool({
    name: settings.name ?? "shell",
    secrets,
    description:
      "Run a shell command in the working folder, and get its exit code, stdout and stderr. It has no input, " +
      "and background processes end with it. Each call is a new shell: cd and variables don't carry over. " +
      "Only changes to the working folder are sure to last." +
      (sandboxed && !network ? " There is no network." : ""),
    input: z.strictObject({
      command: Command,
      timeoutMs: Timeout.optional().describe(`Default ${usualMs}.`),
    }),
    folder: "write",
    confined: sandboxed && !network,
    sandboxed,
    approval: settings.approval,
    pool: settings.pool,
    timeoutMs: ({ timeoutMs = usualMs }) => timeoutMs + TIMEOUT_MARGIN_MS,
    async run({ command, timeoutMs = usualMs }, context) {
      const launch = {
        program: existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh",
        args: ["-c", "--", (context.folder.room?.prelude ?? "") + command],
        cwd: await realpath(context.dir),
        env: {
          ...cleanEnvironment(),
          ...settings.env,
          ...Object.fromEntries(secrets.map((name) => [name, context.secret(name)])),
        },
      };
      const time = { timeoutMs, signal: context.signal };
      const confinement = {
        rules: context.folder,
        network,
        limits,
        readOnly: readOnly.filter((path) => existsSync(path)),
      };
      const ending = await (sandboxed ? runSandboxed(launch, confinement, time) : runProcess(launch, time));
      // Without a sandbox, a command that overruns is most likely a test or a server, and its output says so.
      const inDoubt = network ? !!ending.stoppedBy : !sandboxed && ending.stoppedBy === "abort";
      return resultOf(command, ending, { timeoutMs, limits, inDoubt }, context);
    },
  });
}

function resultOf(
  command: string,
  ending: Ending,
  { timeoutMs, limits, inDoubt }: { timeoutMs: number; limits: Limits; inDoubt: boolean },
  context: ToolContext,
) {
  const { exitCode, signal, stoppedBy, stdout, stderr } = ending;
  const timedOut = stoppedBy === "timeout";
  const limit = stoppedBy && stoppedBy in limits ? { limit: stoppedBy } : {};
  const facts = { exitCode, ...(signal && { signal }), timedOut, ...limit, ...(inDoubt && { inDoubt }) };
  const verdict = verdictOf(ending, timeoutMs, limits);
  const section = (name: string, output: string) =>
    output === "" ? [] : [`--- ${name} ---`, stripVTControlCharacters(output).trimEnd()];
  const text = [verdict, ...section("stdout", stdout), ...section("stderr", stderr)].join("\n");

  const uri = `process:${context.callId}`;
  const artifact = context.store(`$ ${command}\n${text}\n`, { mediaType: "text/plain" });
  const evidence: Evidence[] = [
    { kind: "process", uri, summary: `${brief(command, 120)}: ${verdict}`, artifact },
  ];
  const totals = testTotals(text);
  if (totals) evidence.push({ kind: "report", uri: `report:${context.callId}`, summary: totals, artifact });

  const status = timedOut ? "timeout" : stoppedBy ? "error" : "ok";
  return toolOutput({ text, status, facts, value: { exitCode, stdout, stderr }, evidence });
}

function verdictOf({ exitCode, signal, stoppedBy }: Ending, timeoutMs: number, limits: Limits): string {
  switch (stoppedBy) {
    case "timeout":
      return `timed out after ${timeoutMs} ms`;
    case "abort":
      return "stopped before its end";
    case "flood":
      return `stopped after ${MAX_OUTPUT_BYTES / 2 ** 20} MiB of output`;
    case "memoryMb":
    case "processes":
    case "writtenMb":
      return `stopped at the sandbox's limit of ${describeLimit(stoppedBy, limits)}`;
    case undefined:
      return signal ? `killed by ${signal}` : `exit code ${exitCode}`;
  }
}
