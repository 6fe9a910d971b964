import { defaultFolder, findConfig, loadProject, type Project, preparePlaces } from "#host";
import { findStack } from "#stack";
import type { ClientFlags } from "../flags.ts";
import { dataDirOf } from "../local/find.ts";
import { paint, print, printJson } from "../terminal.ts";
import { counted } from "../words.ts";
import { examine, type Finding, fault, ok } from "./finding.ts";
import { checkModel } from "./model.ts";
import { checkSandbox } from "./sandbox.ts";
import { checkNats, checkPostgres } from "./servers.ts";

const COLOURS = { ok: "green", warning: "yellow", fault: "red" } as const;

export async function doctor(flags: ClientFlags): Promise<void> {
  const checks: Finding[] = [];
  for (const pending of await startChecks(flags)) {
    const { name, status, message } = await pending;
    checks.push({ name, status, message });
    if (!flags.json) print(paint(COLOURS[status], status.padEnd(8)), paint("bold", name), `: ${message}`);
  }
  const faults = checks.filter(({ status }) => status === "fault").length;
  if (faults > 0) process.exitCode = 1;
  if (flags.json) printJson({ ok: faults === 0, checks });
  else print(faults === 0 ? "A run can work here." : `${counted(faults, "fault")} would stop a run here.`);
}

/** Without a config that loads, all that doesn't depend on one is still checked. */
async function startChecks(flags: ClientFlags): Promise<Promise<Finding>[]> {
  let project: Project | undefined;
  const config = await examine("config", async () => {
    project = await loadProject(findConfig(flags));
    return checkConfig(project);
  });
  const stack = async () => findStack(dataDirOf(flags));
  return [
    Promise.resolve(config),
    ...(project ? startProjectChecks(project, flags) : []),
    examine("sandbox", () => checkSandbox(project)),
    examine("Postgres", async () => checkPostgres(await stack())),
    examine("NATS", async () => checkNats(await stack())),
  ];
}

function startProjectChecks(project: Project, flags: ClientFlags): Promise<Finding>[] {
  const names = new Map([...project.registry.models].map(([name, model]) => [model, name]));
  return [
    examine("folders", () => checkFolders(project, flags)),
    ...project.models.map((model) =>
      examine(`model ${names.get(model) ?? model.id}`, () => checkModel(model)),
    ),
  ];
}

function checkConfig({ file, config: { agents = [], loader }, models }: Project) {
  if (!file) return ok('There is no config file, so the built-in agent runs. "surety init" writes one.');
  if (models.length === 0 && !loader) {
    return fault(`${file} has no model. Give an agent one, as in model: openai({ model: "…" }).`);
  }
  return ok(`${file} loads, with ${loader ? "a loader of its own" : counted(agents.length, "agent")}.`);
}

function checkFolders(project: Project, flags: ClientFlags) {
  const places = { dir: defaultFolder(project, flags.dir), dataDir: dataDirOf(flags) };
  preparePlaces(places);
  return ok(`Runs work in ${places.dir}, and data is kept in ${places.dataDir}.`);
}
