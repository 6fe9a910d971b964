import { onTestFinished } from "vitest";
import { memoryBus, memoryStore, openPostgres } from "../../packages/adapters/src/index.ts";
import { defineAgent, defineTool, openai, z } from "../../packages/host/src/public.ts";
import { Catalog, createRegistry, systemClock } from "../../packages/runtime/src/index.ts";
import { migratedDatabase } from "../support/fresh.ts";

/** No request is ever sent to it. */
export const model = (name = "scripted") => openai({ model: name, baseURL: "http://127.0.0.1:1/v1" });

export const tool = (name, more) =>
  defineTool({ name, description: "A tool.", input: z.object({}), run: () => "Done.", ...more });

export const support = (version, more) =>
  defineAgent({
    id: "support",
    version,
    model: "main",
    instructions: `Be ${version}.`,
    tools: ["refund"],
    ...more,
  });

const CODE = { models: { main: model() }, tools: [tool("refund")] };

/** One process's catalog. Give two the same `store` and `bus` to make them two processes of one deployment. */
export function catalogOf({
  store = memoryStore(systemClock),
  bus = memoryBus(systemClock),
  clock,
  ...config
} = {}) {
  const registry = createRegistry({ ...CODE, ...config });
  const catalog = new Catalog({
    agents: store.agents,
    format: store.format,
    bus,
    registry,
    clock,
    ceilings: config.ceilings,
  });
  return { catalog, loader: catalog.loader, store, bus };
}

export async function postgresStore() {
  const url = await migratedDatabase();
  const store = await openPostgres({ url });
  onTestFinished(() => store.close());
  return store;
}
