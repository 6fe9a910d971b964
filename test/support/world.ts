import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { createRunner, defineAgent, openai } from "../../packages/host/src/public.ts";
import { checkTree } from "../../packages/state/src/index.ts";
import { startScriptedModel } from "../../packages/testing/src/index.ts";
import { files, shell } from "../../packages/tools/src/index.ts";
import { dropDatabase, freshFolder, freshNats, migratedDatabase, writeFolder } from "./fresh.ts";

/**
 * All five services in this process, on a database and a NATS of their own, with a scripted model.
 * It ends with the test, which then fails if any run broke an invariant or a service logged an error.
 *
 * - `script`: what the scripted model does. `scripted` and `model` are its server's and its adapter's options.
 * - `tools`: granted beside the file tools and the shell. `agent` adds to the default agent, `main`.
 * - `folder`: the workspace's files, by path. With `git`, they are also committed.
 * - `databaseUrl`: a database that holds runs already.
 */
export async function startWorld({
  script = [],
  scripted,
  model: options,
  tools = [],
  agent,
  agents = [],
  ...more
} = {}) {
  const { folder = {}, git = false, config, expectErrors = false } = more;
  const dir = git ? repository(folder) : writeFolder(freshFolder(), folder);
  const [model, databaseUrl, nats] = await Promise.all([
    startScriptedModel(script, scripted),
    more.databaseUrl ?? migratedDatabase(),
    freshNats(),
  ]);
  const granted = [...files(), shell(), ...tools];
  const main = {
    id: "main",
    model: "main",
    instructions: "Do as asked.",
    tools: granted.map((tool) => tool.name),
  };
  const errors = [];
  const settings = {
    config: {
      ...config,
      models: { main: openai({ model: "scripted", baseURL: model.url, ...options }), ...config?.models },
      tools: [...granted, ...(config?.tools ?? [])],
      agents: [agent, ...agents].map((own) => defineAgent({ ...main, ...own })),
    },
    dir,
    dataDir: freshFolder(),
    databaseUrl,
    natsUrl: nats.url,
    logger: pino({ level: "error" }, { write: (line) => void errors.push(JSON.parse(line)) }),
  };
  let runner = await createRunner(settings);

  const world = {
    ...settings,
    model,
    get client() {
      return runner.client;
    },
    submit: async (input) => (await runner.client.submit({ request: "Go.", ...input })).runId,
    run: async (input) => world.finish(await world.submit(input)),

    /** The result, with the run's id and events. `of(type)` gives the data of those of one type. */
    async finish(runId) {
      const result = await runner.client.wait(runId);
      const events = await runner.client.events(runId);
      const of = (type) => events.filter((event) => event.type === type).map((event) => event.data);
      const text = result.finalOutput.map((block) => block.text ?? "").join("");
      const verdicts = Object.fromEntries(result.validation.map((each) => [each.clauseId, each.status]));
      return { ...result, runId, events, of, text, verdicts };
    },

    /** The data of the run's first event of that type that `matches`, once there is one. */
    async until(runId, type, matches = () => true) {
      for await (const event of runner.client.follow(runId)) {
        if (event.type === type && matches(event.data)) return event.data;
      }
      throw new Error(`The run ended without ${type}.`);
    },

    read: (path) => readFileSync(join(dir, path), "utf8"),
    download: async (ref) => new TextDecoder().decode(await runner.client.artifacts.download(ref.sha256)),

    async restart() {
      await runner.close();
      runner = await createRunner(settings);
    },
  };

  onTestFinished(async () => {
    try {
      const { runs } = await runner.client.list({ limit: 1000 });
      const histories = await Promise.all(runs.map(({ runId }) => runner.client.events(runId)));
      if (!expectErrors) expect(errors).toEqual([]);
      expect(checkTree(histories)).toEqual([]);
      expect(model.refusals).toEqual([]);
    } finally {
      await model.close();
      await runner.close();
      await nats.stop();
      if (!more.databaseUrl) await dropDatabase(databaseUrl);
    }
  });
  return world;
}

export function gitIn(dir, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...identity, ...args], { cwd: dir, encoding: "utf8" });
}

/** A new git repository with these files in its one commit. */
export function repository(contents) {
  const dir = writeFolder(freshFolder(), contents);
  gitIn(dir, "init", "--quiet");
  gitIn(dir, "add", ".");
  gitIn(dir, "commit", "--quiet", "--allow-empty", "--message", "Start");
  return dir;
}
