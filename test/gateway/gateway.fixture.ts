import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { onTestFinished } from "vitest";
import { memoryBus, memoryStore } from "../../packages/adapters/src/index.ts";
import { SuretyError } from "../../packages/base/src/index.ts";
import { createClient } from "../../packages/client/src/index.ts";
import type { NewEvent } from "../../packages/contracts/src/index.ts";
import { openai } from "../../packages/models/src/index.ts";
import {
  type Bus,
  Catalog,
  type Clock,
  createRegistry,
  createRuntime,
  type Decision,
  type Scope,
  type Store,
  systemClock,
} from "../../packages/runtime/src/index.ts";
import { type GatewaySettings, startGateway } from "../../services/gateway/src/index.ts";

export const OPERATOR_KEY = "the-operators-key";
export const AGENT = { id: "support", version: "1", model: "main", instructions: "Help." };

export type Options = Partial<GatewaySettings> & { store?: Store; bus?: Bus; clock?: Clock; port?: number };
type Sent = { key?: string | null; json?: unknown; body?: RequestInit["body"]; headers?: object };

/** No planner runs beside these gateways, so the model is never asked. */
const models = { main: openai({ model: "unused", baseURL: "http://127.0.0.1:9", apiKey: "unused" }) };

/** A gateway on loopback, alone: the test appends what the other services would. */
export async function gatewayOn(options: Options = {}) {
  const { clock = systemClock, store = memoryStore(clock), bus = memoryBus(systemClock) } = options;
  const catalog = new Catalog({
    agents: store.agents,
    format: store.format,
    bus,
    registry: createRegistry({ models }),
  });
  await catalog.seed([AGENT], "test");
  const shared = { store, bus, clock, loader: catalog.loader };
  const gateway = await startGateway(createRuntime({ ...shared, maxOutageMs: 50 }), {
    operatorKey: OPERATOR_KEY,
    defaultAgent: AGENT.id,
    repositories: [],
    catalog,
    ...options,
  });
  const server = serve({ fetch: gateway.fetch, hostname: "127.0.0.1", port: options.port ?? 0 }) as Server;
  // A test that blocks this process past the usual 5 s would send on a connection that is about to close.
  server.keepAliveTimeout = 75_000;
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}`;

  async function stop() {
    server.closeAllConnections();
    server.close();
    await gateway.stop();
  }
  onTestFinished(stop);

  const clientOf = (apiKey: string) => createClient({ url, apiKey, retryMs: 0 });
  const client = clientOf(OPERATOR_KEY);
  const { runs } = createRuntime(shared);

  /** A request as any program would send it. `line` is like `GET /v1/runs`. */
  function request(line: string, { key = OPERATOR_KEY, json, body, headers }: Sent = {}) {
    const [method, path] = line.split(" ");
    return fetch(url + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: json === undefined ? body : JSON.stringify(json),
      duplex: "half",
    });
  }

  return {
    store,
    bus,
    clock,
    url,
    port,
    gateway,
    stop,
    client,
    clientOf,
    request,

    send: async (line: string, sent?: Sent) => {
      const response = await request(line, sent);
      const text = await response.text();
      const isJson = text && response.headers.get("content-type")?.includes("json");
      return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
    },

    /** Commits as another service would. `run` is an id, or `workspace/id`. */
    append: async (run: string, events: NewEvent[], more?: Partial<Decision>) => {
      const [runId = "", workspaceId = "default"] = run.split("/").reverse();
      return (await runs.change({ workspaceId, runId }, () => ({ events, ...more }))).run;
    },

    keyFor: async (workspaceId: string, ...scopes: Scope[]) => {
      await client.workspaces.create(workspaceId);
      return (await client.keys.create({ name: "ann", workspaceId, scopes })).key;
    },
  };
}

/** A gateway with the run `r1`, just accepted. */
export async function gatewayWithRun(options?: Options) {
  const gateway = await gatewayOn(options);
  await gateway.client.submit({ runId: "r1", request: "Refund order 7." });
  return gateway;
}

/** Real time that a test can move ahead. Timers that the jump passes fire at once. */
export function jumpingClock() {
  const timers = new Set<{ at: number; fire(): void }>();
  let aheadMs = 0;
  const now = () => Date.now() + aheadMs;
  return {
    now,
    after(ms: number, callback: () => void) {
      const cancel = () => {
        timers.delete(timer);
        clearTimeout(handle);
      };
      const timer = { at: now() + ms, fire: () => (cancel(), callback()) };
      const handle = setTimeout(timer.fire, ms);
      timers.add(timer);
      return cancel;
    },
    jump(ms: number) {
      aheadMs += ms;
      for (const timer of Array.from(timers)) if (timer.at <= now()) timer.fire();
    },
  };
}

export async function refusalOf(attempt: Promise<unknown>) {
  const error = await attempt.then(
    () => new Error("It was not refused."),
    (thrown: unknown) => thrown,
  );
  if (error instanceof SuretyError) return error;
  throw error;
}

export async function all<Item>(items: AsyncIterable<Item>) {
  const taken: Item[] = [];
  for await (const item of items) taken.push(item);
  return taken;
}

export const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, n) => from + n);
