import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { createClient } from "../../packages/client/src/index.ts";
import { projectOf, readSettings, SERVICES, serve } from "../../packages/host/src/index.ts";
import { openai } from "../../packages/host/src/public.ts";
import { checkTree } from "../../packages/state/src/index.ts";
import { startScriptedModel } from "../../packages/testing/src/index.ts";
import { freshFolder, freshNats, migratedDatabase } from "../support/fresh.ts";

/**
 * The five services as `surety serve` runs them, each with its own connections, port and telemetry, in this
 * process. `start` adds another. The test fails if a run broke an invariant.
 */
export async function startServices({ script, tools, agents = [{}], ...given }) {
  const [model, databaseUrl, nats] = await Promise.all([
    startScriptedModel(script),
    given.databaseUrl ?? migratedDatabase(),
    freshNats(),
  ]);
  const agent = {
    id: "main",
    model: "main",
    instructions: "Do as asked.",
    tools: tools.map(({ name }) => name),
  };
  const config = {
    models: { main: openai({ model: "scripted", baseURL: model.url, prices: { input: 1, output: 10 } }) },
    tools,
    agents: agents.map((own) => ({ ...agent, ...own })),
    ...given.config,
  };
  const project = projectOf(config, ".", "config");
  const shared = { dir: freshFolder(), dataDir: freshFolder() };
  const logs = [];
  const stops = new Set<() => Promise<void>>();

  async function start(name, { places = shared, ...env } = {}) {
    const urls = { DATABASE_URL: databaseUrl, NATS_URL: nats.url };
    const settings = readSettings({ ...urls, SURETY_API_KEY: "key", SURETY_PORT: "0", ...env });
    const logger = pino({ name, level: "debug" }, { write: (line) => void logs.push(JSON.parse(line)) });
    const service = await serve(name, { project, places, settings, logger });
    const url = `http://127.0.0.1:${service.port}`;
    const stop = async () => (stops.delete(stop) ? service.stop() : undefined);
    stops.add(stop);
    return { url, stop, metrics: async () => samplesIn(await (await fetch(`${url}/metrics`)).text()) };
  }

  const services = Object.fromEntries(
    await Promise.all(SERVICES.map(async (name) => [name, await start(name)])),
  );
  const client = createClient({ url: services.gateway.url, apiKey: "key" });

  async function stopAll() {
    if (stops.size === 0) return;
    const { runs } = await client.list();
    const histories = await Promise.all(runs.map(({ runId }) => client.events(runId)));
    await Promise.all([...stops].map((stop) => stop()));
    expect(checkTree(histories)).toEqual([]);
  }
  onTestFinished(() => stopAll().finally(() => Promise.all([model.close(), nats.stop()])));
  return { ...services, start, stopAll, client, logs, databaseUrl, dir: shared.dir };
}

/** By name and labels, as they are printed. */
function samplesIn(text: string) {
  const samples = [...text.matchAll(/^(surety_.*) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
}
